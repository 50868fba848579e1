import pytest

import jarlab
from tests.support.android import NAMESPACE, link, manifest

FILTER = '<intent-filter><action android:name="com.acme.GO"/></intent-filter>'
SHOP_MANIFEST = manifest(
    f"""
    <activity android:name=".Main" android:label="@string/greeting">
      <intent-filter android:priority="7" android:autoVerify="true">
        <action android:name="android.intent.action.VIEW"/>
        <category android:name="android.intent.category.BROWSABLE"/>
        <data android:scheme="https" android:host="@string/host"/>
        <data android:pathPrefix="/cart"/>
      </intent-filter>
    </activity>
    <activity android:name="Plain"/>
    <activity android:name=".Closed" android:exported="false">{FILTER}</activity>
    <activity android:name=".NoAction">
      <intent-filter><category android:name="a.b"/></intent-filter>
    </activity>
    <activity-alias android:name=".Door" android:targetActivity=".Closed">{FILTER}</activity-alias>
    <activity-alias android:name=".Wall" android:targetActivity=".Main"/>
    <service android:name="org.other.Sync" android:exported="@bool/indirect"
        android:permission="com.acme.OWN"/>
    <receiver android:name=".Boot" android:enabled="@bool/modern" android:permission="">{FILTER}</receiver>
    <receiver android:name=".Off" android:enabled="false"/>
    <provider android:name=".Data" android:authorities="@string/host" android:readPermission="com.acme.READ"/>
    """,
    application='android:label="@string/greeting" android:permission="com.acme.ALL" android:name=".App"',
    outside="""
    <permission android:name="com.acme.OWN" android:protectionLevel="signature|privileged"/>
    <permission android:name="com.acme.ALL"/>
    <uses-permission android:name="com.acme.OWN"/>
    <uses-permission android:name="android.permission.SEND_SMS" android:maxSdkVersion="28"/>
    <uses-permission-sdk-23 android:name="org.other.UNKNOWN"/>
    <uses-feature android:name="android.hardware.wifi"/>
    """,
    root='android:versionCode="12" android:versionName="@string/version"',
)
SHOP_FILES = {
    "res/values/values.xml": r"""<resources>
      <string name="greeting">Tom &amp; \"Jerry\"   &lt;3 😀</string>
      <string name="host">shop.example</string>
      <string name="version">1.2</string>
      <string name="spaced">"a  b"\n<b>c</b></string>
      <bool name="open">true</bool><bool name="indirect">@bool/open</bool><bool name="modern">false</bool>
      <integer name="debt">-5</integer><color name="ink">#80ff0000</color><dimen name="gap">-1.5dp</dimen>
      <string-array name="sizes"><item>S</item><item>@string/host</item></string-array>
      <plurals name="items"><item quantity="other">items</item><item quantity="one">item</item></plurals>
      <style name="Shop.Dark" parent="@android:style/Theme"><item name="android:textSize">9sp</item></style>
    </resources>""",
    "res/values-fr/values.xml": '<resources><string name="greeting">Salut</string></resources>',
    "res/values-v21/values.xml": '<resources><bool name="modern">true</bool></resources>',
    "res/layout/main.xml": f'<TextView {NAMESPACE} android:text="@string/greeting" android:hint="a&#10;b"/>',
}


@pytest.fixture(scope="session")
def shop_source():
    return {"AndroidManifest.xml": SHOP_MANIFEST, **SHOP_FILES}


@pytest.fixture(scope="session")
def shop_apk(tmp_path_factory):
    return link(tmp_path_factory.mktemp("shop"), SHOP_MANIFEST, SHOP_FILES)


@pytest.fixture
def opened():
    """`jarlab.open`, with the workspaces closed afterwards."""
    workspaces = []

    def open_one(source, **options):
        workspaces.append(jarlab.open(source, **options))
        return workspaces[-1]

    yield open_one
    for workspace in workspaces:
        workspace.close()
