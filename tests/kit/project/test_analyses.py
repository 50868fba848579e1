"""Each sample marks what must be found. Every other line is a near miss, and must raise nothing."""

import json

import pytest

from jarlab import kit
from jarlab.errors import FileNotFound, InvalidParams, NotAllowed
from jarlab.ops import Caller, dispatch
from jarlab.sandbox import Sandbox
from tests.support.projects import expected, project, reported
from tests.support.tools import pages

CODE = """\
import java.util.List; // expect:unused-import
import java.util.Map;

/**
 * See {@link Map}.
 */
class Cart {
    public boolean equals(Object other) { return true; } // expect:equals-without-hashcode
    int price(String kind, int count) {
        if (kind == "gift" && count > 0) { // expect:string-identity
            return 0;
        } else if (count > 9 || kind == null) {
            for (int i = 0; i < count; i++) count -= i > 2 ? 1 : 0;
        }
        switch (count) { case 1: case 2: break; default: break; }
        try { wait(); } catch (InterruptedException e) { } // expect:empty-catch
        try { wait(); } catch (InterruptedException e) { /* Shutting down. */ }

        return new Object() { int inner() { return "if (a && b)".isEmpty() ? 1 : 2; } }.inner();
    }
}
"""

SECURITY = {
    "src/main/java/Shop.java": """\
import java.io.*;
import java.security.MessageDigest;
import java.sql.*;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.*;
import javax.naming.InitialContext;
import javax.net.ssl.*;
import javax.xml.parsers.DocumentBuilderFactory;

class Shop {
    static final String TABLE = "orders", MODE = "AES/" + "ECB/PKCS5Padding";
    static final String DB_PASSWORD = "hunter2-9x"; // expect:secret-field
    static final String PASSWORD = "shop.db.password";

    void find(Statement db, @RequestParam String name, @RequestParam long id) throws Exception {
        db.executeQuery("SELECT * FROM " + TABLE + " WHERE id = " + id);
        db.executeQuery("SELECT * FROM t WHERE name = '" + name + "'"); // expect:sql-injection
        StringBuilder sql = new StringBuilder("DELETE FROM t");
        sql.append(" WHERE name = ").append(name);
        db.execute(sql.toString()); // expect:sql-injection
        log.update("Saved " + name);
        // db.execute("DELETE FROM " + name);
        Runtime.getRuntime().exec("ls " + name); // expect:command-injection
        new ProcessBuilder("ls", name).start();
        new ProcessBuilder("sh", "-c", "ls " + name).start(); // expect:command-injection
        new File("/data", name); // expect:path-traversal
        new File("/data", id + ".txt");
        new InitialContext().lookup(name); // expect:jndi-lookup
    }

    void crypto(byte[] key, InputStream in) throws Exception {
        Cipher.getInstance(MODE); // expect:ecb-mode
        Cipher.getInstance("AES/GCM/NoPadding");
        MessageDigest.getInstance("MD5"); // expect:weak-hash
        Registry.getInstance("MD5");
        new SecretKeySpec(key, "AES");
        new SecretKeySpec("hunter2-0123456".getBytes(), "AES"); // expect:constant-key
        byte[] iv = new byte[16];
        new IvParameterSpec(iv);
        new IvParameterSpec(new byte[] {1, 2}); // expect:constant-iv
        DriverManager.getConnection(url, "sa", "");
        DriverManager.getConnection(url, "sa", "hunter2"); // expect:constant-database-password
        var objects = new ObjectInputStream(in);
        objects.readObject(); // expect:java-deserialization
        DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(in); // expect:xml-external-entities
        long token = new Random().nextLong(); // expect:predictable-secret
        int dice = new Random().nextInt(6);
        HttpsURLConnection.setDefaultHostnameVerifier((host, session) -> true); // expect:trust-all-hostnames
        new X509TrustManager() {
            public void checkServerTrusted(Object[] chain, String type) { } // expect:trust-all-certificates
        };
    }

    private void readObject(ObjectInputStream in) throws Exception { in.readObject(); }
}
""",
    "src/main/resources/application.yml": """\
version: @project.version@
spring:
  datasource:
    password: hunter2 # expect:secret-setting
    url: jdbc:mysql://db/shop?password=hunter2 # expect:password-in-url
  mail.password: ${MAIL_PASSWORD}
management.endpoints.web.exposure.include: [health, env] # expect:exposed-actuator
---
spring.config.activate.on-profile: dev
management.endpoints.web.exposure.include: "*"
""",
    "src/main/resources/messages.properties": "login.password=Password\n",
    "src/test/java/ShopTest.java": 'class ShopTest { String password = "hunter2-9x"; }',
    "pom.xml": """<project><repositories><repository>
<url>http://repo.example.com/</url> <!-- expect:plain-http-repository -->
</repository></repositories><url>http://example.com/</url></project>""",
}

LAYOUT = {
    "src/main/resources/app/main.fxml": """\
<?xml version="1.0" encoding="UTF-8"?>
<?import javafx.scene.layout.*?>
<?import javafx.scene.control.*?>
<BorderPane xmlns:fx="http://javafx.com/fxml" fx:controller="app.Main" stylesheets="@../main.css">
  <top><Label/><Label/></top> <!-- expect:crowded-slot -->
  <left><fx:include fx:id="side" source="side.fxml"/></left>
  <right><fx:include source="gone.fxml"/></right> <!-- expect:missing-resource -->
  <center>
    <GridPane>
      <Label fx:id="title" minWidth="-Infinity" maxWidth="10" GridPane.columnSpan="2"/>
      <TextField fx:id="name" GridPane.columnIndex="1"/> <!-- expect:shared-cell -->
      <Button fx:id="save" onAction="#save" GridPane.rowIndex="1"/>
      <VBox GridPane.rowIndex="2">
        <Button onAction="#inherited" VBox.vgrow="ALWAYS"/>
        <Button onAction="#hidden"/> <!-- expect:missing-handler -->
        <Button onAction="#gone"/> <!-- expect:missing-handler -->
        <Button fx:id="save"/> <!-- expect:duplicate-id -->
        <Label HBox.hgrow="ALWAYS"/> <!-- expect:ignored-constraint -->
        <Label minWidth="20" maxWidth="10"/> <!-- expect:impossible-size -->
      </VBox>
    </GridPane>
  </center>
</BorderPane>
""",
    "src/main/resources/app/side.fxml": """\
<?import javafx.scene.layout.VBox?>
<VBox xmlns:fx="http://javafx.com/fxml" fx:controller="app.Sied"> <!-- expect:missing-controller -->
  <Label/> <!-- expect:missing-import -->
</VBox>
""",
    "src/main/resources/app/cut.fxml": "<VBox>\n</HBox> expect:malformed-fxml",
    "src/main/less/main.less": "",
    "src/main/java/app/Side.java": "package app; class Side { @FXML void inherited() {} }",
    "src/main/java/app/Main.java": """\
package app;
import javafx.fxml.FXML;
public class Main extends Side {
    @FXML private Button save;
    @FXML private Side sideController;
    @FXML private Button title; // expect:field-type
    @FXML private Label status; // expect:field-without-id
    private TextField name; // expect:field-not-injected
    @FXML private void save() {}
    private void hidden() {}
    void build(GridPane grid, VBox box, Label a, Label b, Label c, boolean wide) {
        getClass().getResource("main.fxml");
        getClass().getResource("/main.fxml"); // The end of the path fits.
        getClass().getResource("mian.fxml"); // expect:missing-resource
        if (wide) { grid.add(a, 0, 0); } else { grid.add(b, 0, 0); }
        grid.add(a, 0, 1);
        grid.add(b, 0, 1); // expect:shared-cell
        box.getChildren().addAll(c, new Label(), c); // expect:node-added-twice
        HBox.setHgrow(c, null); // expect:ignored-constraint
    }
}
""",
}

SPRING = {
    f"src/main/java/{name}.java": f"package {name.rpartition('/')[0].replace('/', '.')}; {text}"
    for name, text in {
        "shop/App": "import org.springframework.boot.*; @SpringBootApplication class App {}",
        "shop/Api": """@RequestMapping(Api.ROOT + "/items") interface Api {
            String ROOT = "/v1";
            @GetMapping({"", "/{id}"}) String get(@PathVariable(required = false) Long id);
        }""",
        "shop/Items": """@RestController class Items implements Api {
            public String get(Long id) { return ""; }
            @PutMapping("/{id}") void put(@PathVariable("key") long id) {} // expect:unknown-path-variable
            @RequestMapping(path = "/{id}", method = RequestMethod.DELETE) void remove() {}
            @DeleteMapping("/{other}") void drop() {} // expect:duplicate-route
            @DeleteMapping(value = "/{id}", params = "force") void force() {}
        }""",
        "shop/Orders": """@Service class Orders { // expect:circular-beans
            Orders(Stock stock, @Value("${shop.maxItems}") int most, @Value("${shop.x:1}") int x) {}
            @Value("${shop.owner}") String owner; // expect:undefined-setting
            @Transactional private void book() {} // expect:annotation-without-effect
        }""",
        "shop/Stock": "@Service @RequiredArgsConstructor class Stock { final Orders orders; final Mail m; }",
        "shop/Mail": "@Component class Mail { Mail(@Lazy Stock stock) {} }",
        "shop/Base": "@MappedSuperclass class Base { @Id Long id; }",
        "shop/Item": """@Entity @Table(name = "items") class Item extends Base {
            @OneToMany(mappedBy = "item") List<Tag> tags;
            @OneToMany(mappedBy = "owner") List<Tag> others; // expect:unknown-mapped-by
        }""",
        "shop/Tag": """@Entity class Tag { // expect:entity-without-id expect:entity-without-constructor
            @ManyToOne Item item; Tag(Item item) {} }""",
        "shop/Tags": "interface Tags extends JpaRepository<Tag, Long> {}",
        "other/Lost": "@Service class Lost {} // expect:outside-component-scan",
    }.items()
} | {
    "src/main/resources/application.properties": "shop.max-items = 1\\\n  0\nshop.api-key: hunter2\n",
    "src/main/resources/application-prod.yml": (
        "spring.jpa.hibernate.ddl-auto: create # expect:schema-dropped"
    ),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_metrics(tmp_path, newline, encoding):
    result = kit.analyze_code(project(tmp_path, {"Cart.java": CODE.replace("\n", newline).encode(encoding)}))

    assert reported(result) == expected({"Cart.java": CODE})
    counts = {"lines": 21, "codeLines": 16, "commentLines": 3, "blankLines": 2, "types": 1, "methods": 3}
    assert result["files"] == [{"file": "Cart.java", **counts}]
    assert [(each["method"], each["complexity"], each["nesting"]) for each in result["methods"]] == [
        ("Cart.price", 11, 2),
        ("Cart.inner", 2, 0),
        ("Cart.equals", 1, 0),
    ]


def test_limits_and_syntax_errors():
    assert ("code", 9, "complex-method") in reported(kit.analyze_code(code=CODE, max_complexity=10))
    assert reported(kit.analyze_code(code="class A {\n int f( { }")) == [("code", 2, "syntax-error")]


def test_security(tmp_path):
    result = kit.check_security(project(tmp_path, SECURITY))

    assert reported(result) == expected(SECURITY)
    assert "hunter2" not in json.dumps(result)
    assert {each["severity"] for each in result["findings"] if each["rule"] == "sql-injection"} == {"high"}
    strict = kit.check_security(tmp_path, min_severity="medium", include_tests=True)
    assert set(reported(strict)) ^ set(reported(result)) == {
        ("src/test/java/ShopTest.java", 1, "secret-field"),
        ("src/main/java/Shop.java", 35, "weak-hash"),
    }


def test_todos_stand_in_comments_only(tmp_path):
    files = {
        "A.java": 'class A { String TODO = "// TODO no";\n/* A todo list, XXX.\n * FIXME(ui): yes */ }',
        "b.kt": 'val a = "TODO no"\nfun f() = TODO() // todo: yes',
        "c.xml": "<a>TODO no\n<!-- TODO yes --></a>",
        "d.properties": "key=TODO no\n\n# HACK yes",
        "e.sql": "SELECT '-- TODO no'; -- XXX yes",
        "build.gradle": "def a = 'http://x TODO no'\n// TODO yes",
    }
    found = kit.find_todos(project(tmp_path, files))["todos"]

    assert [(each["file"], each["line"], each["tag"], each["text"]) for each in found] == [
        ("A.java", 3, "FIXME", "yes"),
        ("b.kt", 2, "TODO", "yes"),
        ("build.gradle", 2, "TODO", "yes"),
        ("c.xml", 2, "TODO", "yes"),
        ("d.properties", 3, "HACK", "yes"),
        ("e.sql", 1, "XXX", "yes"),
    ]
    assert found[0]["owner"] == "ui"
    assert kit.find_todos(tmp_path, tags=["hack"])["tags"] == {"HACK": 1}


def test_layouts(tmp_path):
    assert reported(kit.analyze_ui_layout(project(tmp_path, LAYOUT))) == expected(LAYOUT)


def test_one_layout_finds_its_controller(tmp_path):
    result = kit.analyze_ui_layout(project(tmp_path, LAYOUT) / "src/main/resources/app/main.fxml")

    assert ("../../java/app/Main.java", 7, "field-without-id") in reported(result)
    assert [each["rule"] for each in result["findings"]].count("missing-resource") == 1
    assert result["layouts"][0]["depth"] == 3


def test_entities_in_xml_are_not_expanded():
    result = kit.analyze_ui_layout(code='<!DOCTYPE a [<!ENTITY e "text">]><VBox>&e;</VBox>')
    assert reported(result) == [("code", 1, "malformed-fxml")]


def test_spring(tmp_path):
    result = kit.analyze_springboot_project(project(tmp_path, SPRING))

    assert reported(result) == expected(SPRING)
    assert {(each["method"], each["path"]) for each in result["routes"]} == {
        ("GET", "/v1/items"),
        *((verb, "/v1/items/{id}") for verb in ("GET", "PUT", "DELETE")),
        ("DELETE", "/v1/items/{other}"),
    }
    assert result["layers"] == {
        "application": 1,
        "controller": 1,
        "service": 3,
        "component": 1,
        "entity": 2,
        "repository": 1,
    }
    item = result["entities"][0]
    assert (item["table"], item["id"], item["relations"][0]["target"]) == ("items", ["id"], "Tag")
    assert [each["value"] for each in result["configuration"]] == ["create", "10", "****"]


def test_a_generated_project_raises_nothing(tmp_path):
    kit.springboot_generate_properties(path=tmp_path, package_name="com.acme.shop")
    kit.springboot_generate_entity("Product", fields="name:String", path=tmp_path)
    kit.springboot_generate_relationship(
        "Order", "Product", "OneToMany", bidirectional=True, path=tmp_path, overwrite=True
    )
    for tool in (kit.springboot_generate_controller, kit.springboot_generate_pagination):
        tool("Product", path=tmp_path)
    for tool in (kit.springboot_generate_security, kit.springboot_generate_file_upload):
        tool(path=tmp_path)

    result = kit.analyze_springboot_project(tmp_path)
    assert result["findings"] == kit.check_security(tmp_path)["findings"] == []
    assert result["bootVersion"].startswith("3.")
    assert {"web", "data-jpa", "security"} <= set(result["starters"])
    assert ("PUT", "/api/products/{id}") in {(each["method"], each["path"]) for each in result["routes"]}


def test_a_file_that_cannot_be_read_is_reported_and_the_rest_analysed(tmp_path):
    laughs = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30))
    files = {"A.java": bytes(range(256)), "a.yml": "a: [", "b.yml": laughs, "c.properties": "password=x"}
    rules = {each["file"]: each["rule"] for each in kit.check_security(project(tmp_path, files))["findings"]}
    assert rules == dict.fromkeys(files, "unreadable-file") | {"c.properties": "secret-setting"}


def test_pages_hold_every_finding():
    code = "class A { void f() {\n" + 'g(a == "x");\n' * 70 + "} }"
    found = [each["line"] for page in pages("analyze_code", code=code) for each in page.get("findings", [])]
    assert found == list(range(2, 72))


@pytest.mark.parametrize(
    "tool",
    [
        *("analyze_code", "check_security", "find_todos", "analyze_ui_layout", "analyze_springboot_project"),
        *("project_diagnostic", "fix_maven_dependencies", "fix_javafx_headless", "fix_all"),
    ],
)
def test_bad_paths(tool, tmp_path):
    root = (
        project(tmp_path, {"root/notes.txt": "", "root2/A.java": CODE, "root2/pom.xml": "<project/>"})
        / "root"
    )
    for name in ("A.java", "pom.xml"):
        (root / name).symlink_to(tmp_path / "root2" / name)

    def call(path):
        return dispatch.call(tool, {"path": path}, Caller("test", Sandbox(root, (root,))))

    for path in ("../root2", "A.java", "a\0b"):
        with pytest.raises(NotAllowed):
            call(path)
    with pytest.raises(FileNotFound):
        call("missing")
    with pytest.raises(InvalidParams, match=r"(?i)\bno\b"):
        call(".")


@pytest.mark.parametrize(
    ("package", "count"), [("javafx.geometry", 1), ("javafx.scene.control", 0), ("app", 0)]
)
def test_a_control_needs_the_import_of_its_own_package(package, count):
    fxml = f"<?import javafx.scene.layout.*?><?import {package}.*?><VBox><Label/></VBox>"
    assert [each["rule"] for each in kit.analyze_ui_layout(code=fxml)["findings"]] == [
        "missing-import"
    ] * count


@pytest.mark.parametrize("literal", [r'"\u004dD5"', r'"\115D5"', '"""\r\n    MD\\\r\n    5"""'])
def test_a_literal_counts_by_its_value(literal):
    code = f"class A {{ Object a = java.security.MessageDigest.getInstance({literal}); }}"
    plain = kit.check_security(code=code.replace(literal, '"MD5"'))
    assert reported(kit.check_security(code=code)) == reported(plain) != []


@pytest.mark.parametrize("merged", ["*a", "[*a, *b]"])
def test_yaml_keys_come_before_what_is_merged_in(tmp_path, merged):
    text = f"a: &a {{port: 1, address: x}}\nb: &b {{address: y}}\nserver:\n  port: 2\n  <<: {merged}\n"
    project(tmp_path, {"application.yml": text, "A.java": "import org.springframework.*; class A {}"})
    rows = kit.analyze_springboot_project(tmp_path)["configuration"]
    found = {each["key"]: each["value"] for each in rows if each["key"].startswith("server")}
    assert found == {"server.port": "2", "server.address": "x"}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("script", ["build.gradle", "build.gradle.kts"])
def test_builds_and_settings_with_any_line_end(tmp_path, newline, script):
    files = {
        script: '// Shop\ndependencies {\n  api("org.springframework.boot:spring-boot-starter-web:3")\n}\n',
        "application.yml": "name: @project.name@ # From Maven\nversion: @project.version@\nport: 1\n",
        "A.java": "import org.springframework.*; class A {}",
    }
    found = kit.analyze_springboot_project(
        project(tmp_path, {name: text.replace("\n", newline) for name, text in files.items()})
    )
    assert found["starters"] == ["web"]
    assert [each["value"] for each in found["configuration"]] == ["@project.name@", "@project.version@", "1"]
