"""The output of all 19 generators is one project. Maven builds it and runs its tests."""

import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from filelock import FileLock

from jarlab import kit
from tests.support.downloads import CACHE
from tests.support.programs import require, run
from tests.support.tools import call

AWKWARD = ' a\\u0022 "b" */ #c: é\n😀 '
EVERY_TYPE = [
    "sku:String:required:unique:length=4",
    "price:BigDecimal:min=0.01",
    "int stock, boolean active, Short shelf, byte flags, double weight, Float depth, char grade",
    "added:LocalDate, seen:Instant, opens:LocalTime, at:LocalDateTime, sold:OffsetDateTime",
    "due:ZonedDateTime",
    "lasts:Duration, legacy:Date, ref:UUID, picture:byte[], count:BigInteger, code:String:min=12",
    "value:Long:max=-3, year:Integer, key:String, größe:String",
    {"name": "state", "type": "Status", "values": ["NEW", "SOLD"]},
]
# The names are those that SQL, JPA or Spring Data also have.
STEPS = [
    ("properties", {"package_name": "com.acme.shop", "properties": {"shop": {"in properties": AWKWARD}}}),
    ("profile", {"format": "yaml", "database": "postgresql", "properties": {"shop.in-yaml": AWKWARD}}),
    ("entity", {"entity_name": "Product", "fields": EVERY_TYPE}),
    ("entity", {"entity_name": "Order", "fields": ["desc"], "table": "order"}),
    ("entity", {"entity_name": "User", "fields": "email:String:email:unique,password", "id_type": "UUID"}),
    (
        "relationship",
        {"entity_name": "User", "target_entity": "Order", "type": "OneToMany", "bidirectional": True},
    ),
    (
        "relationship",
        {"entity_name": "Order", "target_entity": "Product", "type": "ManyToMany", "bidirectional": True},
    ),
    ("relationship", {"entity_name": "Order", "target_entity": "Table"}),
    ("relationship", {"entity_name": "Table", "target_entity": "List", "type": "OneToMany", "cascade": True}),
    (
        "relationship",
        {"entity_name": "Page", "target_entity": "Product", "type": "OneToOne", "bidirectional": True},
    ),
    (
        "relationship",
        {"entity_name": "Page", "target_entity": "Page", "field_name": "parent", "bidirectional": True},
    ),
    ("repository", {"entity_name": "Order", "find_by": ["desc", "user"]}),
    ("dto", {"entity_name": "User", "exclude": ["password"]}),
    ("service", {"entity_name": "Order"}),
    ("controller", {"entity_name": "Product", "base_path": "/v1/products"}),
    *(("pagination", {"entity_name": name}) for name in ("Product", "User", "Page")),
    ("security", {"cors_origins": ["https://app.example.com"]}),
    ("actuator", {}),
    ("exception_handler", {}),
    ("validation", {"class_name": "Postcode", "pattern": r"\d{5}"}),
    (
        "validation",
        {"class_name": "Colour", "allowed_values": ["red", AWKWARD], "message": "${1+1}" + AWKWARD},
    ),
    ("file_upload", {}),
    ("scheduled", {"cron": "30 2 * * MON-FRI", "zone": "Europe/Paris"}),
    ("scheduled", {"class_name": "Sweep", "fixed_delay_ms": 3_000_000_000}),
    ("async", {}),
    ("cache", {"cache_names": ["topSellers"], "max_entries": 50}),
    ("docker", {"database": "postgresql"}),
    *(("test", {"entity_name": name}) for name in ("Product", "Order", "User", "Table", "List", "Page")),
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    for tool, arguments in STEPS:
        call(f"springboot_generate_{tool}", path=str(folder), overwrite=tool == "relationship", **arguments)
    # The other logins lie outside the scanned package, since an application has only one.
    for login in ("jwt", "form"):
        kit.springboot_generate_security(login, path=folder, package_name=f"com.acme.{login}")
    for test in Path(__file__).parent.glob("*Test.java"):
        shutil.copy(test, folder / "src/test/java/com/acme/shop")
    with FileLock(CACHE / "mvn-spring.lock"):
        options = f"-Dmaven.repo.local={CACHE / 'mvn-spring'}", "-DargLine=-XX:TieredStopAtLevel=1"
        (folder / ".mvn").mkdir()
        (folder / ".mvn/jvm.config").write_text("-XX:TieredStopAtLevel=1")
        run(
            require("mvn", "Maven (Debian: maven)"),
            "--batch-mode",
            "--quiet",
            *options,
            "package",
            cwd=folder,
        )
    return folder


def test_every_generator_takes_part():
    offered = {name for name in dir(kit) if name.startswith("springboot_generate_")}
    assert {f"springboot_generate_{tool}" for tool, _ in STEPS} == offered
    assert len(offered) == 19


def test_maven_builds_the_project_and_all_its_tests_pass(shop):
    suites = [ElementTree.parse(path).getroot() for path in shop.glob("target/surefire-reports/*.xml")]
    ran = {suite.get("name").rpartition(".")[2] for suite in suites if int(suite.get("tests"))}

    assert ran == {path.stem for path in shop.glob("src/test/**/*.java")}
    assert {"ApplicationContextTest", "ProductControllerTest", "ShopBehaviourTest", "OtherLoginsTest"} <= ran
    assert {suite.get(count) for suite in suites for count in ("errors", "failures", "skipped")} == {"0"}
    (jar,) = shop.glob("target/*.jar")
    assert b"Start-Class: com.acme.shop.ShopApplication" in zipfile.ZipFile(jar).read("META-INF/MANIFEST.MF")
    assert not [
        path for path in shop.glob("target/surefire-reports/*.xml") if b"executing DDL" in path.read_bytes()
    ]
