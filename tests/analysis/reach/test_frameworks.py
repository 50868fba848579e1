import random
import zipfile

import pytest

import jarlab
from tests.support.downloads import artifact
from tests.support.programs import JAVA_SOURCES, files_of, javac, make_jar
from tests.support.reach import edges, short, unreachable

FRAMEWORKS = [
    *(f"org.springframework:spring-{name}:6.1.14" for name in ("beans", "context", "core", "jms", "web")),
    *(f"org.springframework.boot:spring-{name}:3.3.5" for name in ("boot", "boot-autoconfigure")),
    "jakarta.platform:jakarta.jakartaee-web-api:10.0.0",
]
LOG4J = [f"org.apache.logging.log4j:log4j-{name}:2.14.1" for name in ("api", "core")]
WEB_XML = """<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee">
  <servlet><servlet-name>old</servlet-name><servlet-class> web.App$Legacy </servlet-class></servlet>
  <servlet-mapping><servlet-name>old</servlet-name><url-pattern>/old/*</url-pattern></servlet-mapping>
  <!-- <servlet><servlet-class>web.App$DeadServlet</servlet-class></servlet> -->
</web-app>"""
IMPORTS = "META-INF/spring/org.springframework.boot.autoconfigure.AutoConfiguration.imports"


@pytest.fixture(scope="module")
def war(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    files = files_of(
        javac(JAVA_SOURCES / "reach/web", folder / "classes", class_path=map(artifact, FRAMEWORKS))
    )
    files[IMPORTS] = "\ufeff# optional\r\nelsewhere.Extras$Listed\r\nelsewhere.Extras$DeadListed\r\n"
    return {"WEB-INF/web.xml": WEB_XML} | {f"WEB-INF/classes/{name}": data for name, data in files.items()}


@pytest.fixture(scope="module")
def web(war, tmp_path_factory):
    return jarlab.open(make_jar(tmp_path_factory.mktemp("war") / "web.war", war))


def test_entry_points(web):
    rows = web.sql("select method, kind, ifnull(verb, '-'), ifnull(path, '-') from entry_points").values
    assert sorted(" ".join([short(method), *rest]) for method, *rest in rows) == [
        "App.main main - -",
        "Books.get route GET /books/{isbn}",
        "Hello.doGet servlet GET /hello",
        "Jobs.hourly scheduled - -",
        "Jobs.placed event - -",
        "Jobs.receive message - refunds",
        "Jobs.refunded event - -",
        "Legacy.doPost servlet POST /old/*",
        "Orders.any route - /orders",
        "Orders.one route GET /orders/{id}",
        "Orders.place route POST /orders/a",
        "Orders.place route POST /orders/b",
    ]
    assert "@Scheduled(cron=0 0 * * * *)" in set(web.entry_points.reason)


def test_only_the_dead_are_unreachable(web):
    assert unreachable(web) == {
        *("DeadCheque.pay", "DeadServlet.doGet", "DeadUnscanned.pay"),
        *("Line.deadTotal", "Listed.deadBean", "Orders.deadHelper"),
    }
    assert edges(web, "autoconfiguration") == {("App.<init>", "Listed.<init>")}


def test_spring_factories_are_read_as_properties(war, tmp_path):
    entries = {name: data for name, data in war.items() if not name.endswith(".imports")}
    key = "org.springframework.boot.autoconfigure.EnableAutoConfiguration"
    entries["WEB-INF/classes/META-INF/spring.factories"] = (
        f"# x\n{key} : \\\r\n  elsewhere.Extras\\u0024Listed"
    )
    with jarlab.open(make_jar(tmp_path / "a.war", entries)) as ws:
        assert edges(ws, "autoconfiguration") == {("App.<init>", "Listed.<init>")}


def test_injection_by_type_and_qualifier(web):
    assert edges(web, "injection") == {
        ("ByQualifier.<init>", "Card.<init>"),
        *(("ByType.<init>", "Cash.<init>"), ("ByType.use", "Cash.pay")),
        *(
            ("ByFactory.<init>", "ByFactory.set"),
            ("ByFactory.<init>", "App.voucher"),
            ("ByFactory.set", "Voucher.pay"),
        ),
        *(("All.<init>", bean) for bean in ("Card.<init>", "Cash.<init>", "App.voucher")),
        *(("Books.<init>", "Disk.<init>"), ("Books.get", "Disk.read")),
    }


def test_an_event_reaches_its_listeners_only(web):
    assert [short(path[-1]) for path in web.paths("Orders.place", "Jobs")] == ["Jobs.placed"]


def test_a_path_from_a_route_is_not_told_again_from_main(web):
    assert [[*map(short, path)] for path in web.paths(None, "Orders.place")] == [["Orders.place"]]
    assert short(web.paths("App.main", "Orders.place")[0][0]) == "App.main"


def test_a_route_stands_for_its_handler(web):
    assert web.paths("POST /orders/b", "Jobs") == web.paths("Orders.place", "Jobs") != []
    assert web.reachable("/hello") == web.reachable("Hello.doGet")
    with pytest.raises(jarlab.JarlabError, match=r"(?s)No route GET /orders/b.*POST /orders/b"):
        web.paths("GET /orders/b", "Jobs")


def test_a_broken_descriptor_is_a_problem(war, tmp_path):
    ws = jarlab.open(make_jar(tmp_path / "a.war", war | {"WEB-INF/web.xml": WEB_XML[:100]}))
    assert "WEB-INF/web.xml" in set(ws.problems.entry)
    assert list(ws.entry_points.path[ws.entry_points.kind == "servlet"]) == ["/hello"]


def test_agents_and_a_library_without_entry_points(tmp_path):
    code = "public class A { public static void premain(String a) {} static void main(String[] a) {} }"
    files = files_of(javac({"A.java": code}, tmp_path / "classes"))
    agent = jarlab.open(make_jar(tmp_path / "a.jar", files | {"META-INF/MANIFEST.MF": "Premain-Class: A\n"}))
    assert agent.entry_points[["method", "kind"]].values.tolist() == [
        ["A.premain(Ljava/lang/String;)V", "agent"]
    ]
    with pytest.warns(UserWarning, match="No entry points"):
        assert jarlab.open(make_jar(tmp_path / "b.jar", files)).reachable() == set()


@pytest.fixture(scope="module")
def loggers(tmp_path_factory):
    bodies = {
        "Quiet": "new Thread(() -> System.out.println(new Object().toString())).start();",
        "Loud": "org.apache.logging.log4j.LogManager.getLogger().error(a[0]);",
    }
    sources = {
        f"{name}.java": f"public class {name} {{ public static void main(String[] a) {{ {body} }} }}"
        for name, body in bodies.items()
    }
    return files_of(
        javac(
            sources, tmp_path_factory.mktemp("log") / "classes", "-proc:none", class_path=map(artifact, LOG4J)
        )
    )


@pytest.mark.parametrize("layout", ["class path", "nested", "shaded"])
def test_log4j_that_is_bundled_but_not_used_leads_to_no_jndi(loggers, tmp_path, layout):
    entries, libraries = {"Quiet.class": loggers["Quiet.class"]}, list(map(artifact, LOG4J))
    for library in libraries:
        if layout == "nested":
            entries[f"BOOT-INF/lib/{library.name}"] = library.read_bytes()
        elif layout == "shaded":
            with zipfile.ZipFile(library) as jar:
                entries |= {name: jar.read(name) for name in jar.namelist() if "MANIFEST" not in name}
    jar = make_jar(tmp_path / "app.jar", entries, zipfile.ZIP_STORED)
    ws = jarlab.open([*libraries, jar] if layout == "class path" else jar)
    assert list(ws.entry_points.owner) == ["Quiet"]
    assert not [method for method in ws.reachable() if "log4j" in method or "javax.naming" in method]


def test_logging_leads_to_jndi(loggers, tmp_path):
    ws = jarlab.open(
        [make_jar(tmp_path / "app.jar", {"Loud.class": loggers["Loud.class"]}), *map(artifact, LOG4J)]
    )
    assert ws.paths(None, "JndiManager.lookup")
    assert {"PatternLayout.newBuilder", "MessagePatternConverter.newInstance"} <= set(
        map(short, ws.reachable())
    )


def test_a_spring_boot_jar_starts_past_its_launcher(war, tmp_path):
    entries = {name.replace("WEB-INF", "BOOT-INF"): data for name, data in war.items() if "/classes/" in name}
    entries["META-INF/MANIFEST.MF"] = (
        "Main-Class: org.springframework.boot.loader.JarLauncher\nStart-Class: web.App\n"
    )
    entries["META-INF/maven/elsewhere/web/pom.properties"] = ""
    ws = jarlab.open(make_jar(tmp_path / "boot.jar", entries))
    assert list(ws.entry_points.reason[ws.entry_points.kind == "main"]) == ["Start-Class in the manifest"]
    assert "Pool.close" in map(short, ws.reachable())


def test_damaged_classes_give_partial_results(war, tmp_path):
    rng, sizes = random.Random(3), set()
    for _ in range(12):
        entries = dict(war)
        for name in (name for name in war if name.endswith(".class") and rng.random() < 0.7):
            entries[name] = bytearray(war[name])
            entries[name][rng.randrange(8, len(war[name]))] = rng.choice(b"\0\1\2\7\t;L[(")
        with jarlab.open(make_jar(tmp_path / "damaged.war", entries)) as ws:
            assert ws.reachable() <= set(ws.call_graph())
            sizes.add(len(ws.reachable()))
    assert len(sizes) > 3


REGISTERING = """import jakarta.servlet.*; import jakarta.servlet.http.*;
import org.springframework.boot.web.servlet.*; import org.springframework.web.bind.annotation.*;
@jakarta.servlet.annotation.WebListener class Start implements ServletContextListener {
    public void contextInitialized(ServletContextEvent e) {
        e.getServletContext().addServlet("one", ByClass.class).addMapping("/one");
    }
    void several(ServletContext c) {
        c.addServlet("two", "ByName").addMapping("/two");
        c.addFilter("f", Sieve.class);
    }
    Object bean() { return new ServletRegistrationBean<>(new ByBean(), "/bean"); }
    Object unregistered() { return Dead.class; }
}
abstract class Page extends HttpServlet {
    protected void doGet(HttpServletRequest q, HttpServletResponse r) { go(); }
    abstract void go();
}
class ByClass extends Page { void go() { System.gc(); } }
class ByName extends Page { void go() {} }
class ByBean extends Page { void go() {} }
class Dead extends Page { void go() { System.exit(1); } }
class Sieve implements Filter { public void doFilter(ServletRequest q, ServletResponse r, FilterChain c) {} }
"""


@pytest.fixture(scope="module")
def registering(tmp_path_factory):
    folder = tmp_path_factory.mktemp("registering")
    classes = javac({"Start.java": REGISTERING}, folder / "classes", class_path=map(artifact, FRAMEWORKS))
    entries = {f"WEB-INF/classes/{name}": data for name, data in files_of(classes).items()}
    with jarlab.open(make_jar(folder / "web.war", entries | {"page.jsp": "<% new Dead().go(); %>"})) as ws:
        yield ws


def test_servlets_that_code_registers_are_entry_points(registering):
    found = registering.entry_points.fillna("")
    assert set(zip(found.owner, found.kind, found.path, strict=True)) == {
        ("Start", "listener", ""),
        ("ByClass", "servlet", "/one"),
        ("ByName", "servlet", ""),
        ("Sieve", "filter", ""),
        ("ByBean", "servlet", "/bean"),
    }
    assert registering.paths("/one", "System.gc")


def test_a_path_starts_at_the_inherited_entry_point_that_was_asked_for(registering):
    for source, path in (("ByClass", "/one"), ("/bean", "/bean"), ("ByBean#doGet", "/bean")):
        answer = jarlab.call("find_paths", workspaceId=registering.id, source=source, target="Page.go")
        assert answer["paths"][0]["steps"][0]["path"] == path


def test_no_path_is_qualified_by_jsps_and_a_missing_supertype_is_no_damage(registering):
    answer = jarlab.call("find_paths", workspaceId=registering.id, target="System.exit")
    assert "page.jsp" in answer["caveats"][0]
    assert set(registering.problems.code) == {"MISSING_SUPERTYPE"}
    assert "unread" not in jarlab.call("query", workspaceId=registering.id, sql="from findings")
