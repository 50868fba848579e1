"""The generators in a project that exists, and on bad input."""

import json
from xml.etree import ElementTree

import pytest
import yaml

from jarlab import JarlabError, atomic, kit
from jarlab.errors import WriteFailed
from jarlab.ops import Caller, dispatch
from jarlab.sandbox import Sandbox
from tests.support.programs import files_of

POM = "<project><dependencies><!-- spring-boot-starter-security --></dependencies></project>"
THEIRS = {
    "App.java": "package org.lib; @SpringBootApplication class App {}",
    "model/Base.java": "package org.lib.model; @Getter class Base { @Id @GeneratedValue private UUID key; }",
    "model/Book.java": """package org.lib.model;

import jakarta.persistence.*;

/** Café. */
@Entity @Data
public class Book extends Base {
    @NotBlank @Size(max = 3) private String isbn; // Short.
}
""",
}


@pytest.fixture
def library(tmp_path):
    (tmp_path / "pom.xml").write_text(POM)
    for name, text in THEIRS.items():
        file = tmp_path / "src/main/java/org/lib" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.replace("\n", "\r\n").encode("latin-1"))
    return tmp_path


def contents(result):
    return {file["path"].rpartition("/")[2]: file["content"] for file in result["files"]}


def test_without_a_path_the_files_come_back_as_text():
    start = contents(kit.springboot_generate_properties(database="mysql", package_name="com.acme.shop"))
    controller = kit.springboot_generate_controller("Category")

    assert start.keys() == {"application.properties", "ShopApplication.java", "pom.xml"}
    assert "mysql-connector-j" in {each.text for each in ElementTree.fromstring(start["pom.xml"]).iter()}
    assert '@RequestMapping("/api/categories")' in contents(controller)["CategoryController.java"]
    assert "com.example.demo.service.CategoryService" in controller["requires"]


@pytest.mark.parametrize(
    ("entity", "folder", "advice"),
    [
        ("Books", "", "Did you mean Book?"),
        ("Book", "src/main/java", "own folder"),
        ("Book", "src/main/java/org/lib", "own folder"),
    ],
)
def test_a_slip_in_the_entity_or_the_folder_writes_nothing(library, entity, folder, advice):
    before = files_of(library)
    with pytest.raises(JarlabError, match=advice):
        kit.springboot_generate_controller(entity, path=library / folder)
    assert files_of(library) == before


def test_an_entity_that_is_made_up_is_noted(library):
    assert "no entity Author" in kit.springboot_generate_repository("Author", path=library)["notes"][0]
    assert "notes" not in kit.springboot_generate_repository("Books", ["count:int"], path=library)


def test_the_projects_own_entity_and_package_are_used(library):
    kit.springboot_generate_test("Book", path=library)

    written = {name.rpartition("/")[2]: data.decode("latin-1") for name, data in files_of(library).items()}
    assert "import org.lib.model.Book;" in written["BookRepository.java"]
    assert "JpaRepository<Book, UUID>" in written["BookRepository.java"]
    assert "@NotBlank @Size(max = 3) String isbn" in written["BookRequest.java"]
    assert 'entity.setIsbn("fir")' in written["BookRepositoryTest.java"]
    assert "LibApplication.java" not in written


def test_a_pom_of_the_users_own_is_left_alone(library):
    result = kit.springboot_generate_security(path=library, overwrite=True)

    assert "org.springframework.boot:spring-boot-starter-security" in result["missingDependencies"]
    assert (library / "pom.xml").read_text() == POM


def test_a_relationship_changes_an_entity_only_when_asked_and_keeps_its_encoding(library):
    before = files_of(library)
    with pytest.raises(JarlabError, match=r"Book\.java already exists"):
        kit.springboot_generate_relationship("Book", "Author", path=library)
    assert files_of(library) == before

    kit.springboot_generate_relationship("Book", "Author", path=library, overwrite=True)

    book = files_of(library)["src/main/java/org/lib/model/Book.java"]
    assert b"Caf\xe9" in book
    assert b"// Short.\r\n\r\n    @ManyToOne(fetch = FetchType.LAZY)\r\n" in book
    assert b"\n" not in book.replace(b"\r\n", b"")
    with pytest.raises(JarlabError, match="already has a field author"):
        kit.springboot_generate_relationship("Book", "Author", path=library, overwrite=True)


def test_the_same_call_again_changes_nothing(tmp_path):
    kit.springboot_generate_cache(path=tmp_path)
    assert {file["status"] for file in kit.springboot_generate_cache(path=tmp_path)["files"]} == {"unchanged"}


def test_a_failed_write_leaves_the_project_as_it_was(tmp_path, monkeypatch):
    kit.springboot_generate_cache(path=tmp_path)
    before, write = sorted(tmp_path.rglob("*")), atomic.write_bytes
    saved = files_of(tmp_path)

    def full_disk(path, data, **options):
        if path.name == "pom.xml":
            raise WriteFailed("No space left.")
        write(path, data, **options)

    monkeypatch.setattr(atomic, "write_bytes", full_disk)
    with pytest.raises(WriteFailed):
        kit.springboot_generate_actuator(path=tmp_path)
    assert (sorted(tmp_path.rglob("*")), files_of(tmp_path)) == (before, saved)


def test_a_link_does_not_lead_out_of_the_roots(tmp_path):
    root, outside = tmp_path / "root", tmp_path / "root-other"
    for folder in (root, outside):
        folder.mkdir()
    (root / "src").symlink_to(outside)

    for path in (".", "../root-other"):
        with pytest.raises(JarlabError) as caught:
            dispatch.call(
                "springboot_generate_docker", {"path": path}, Caller("test", Sandbox(root, (root,)))
            )
        assert caught.value.code == "NOT_ALLOWED"
    assert files_of(tmp_path) == {}


def test_yaml_is_read_back_as_it_was_given():
    values = {"a": "no", "a.b": "x: #y\n", "c.d": "007", "c.e": "\x85\u2028😀"}
    made = kit.springboot_generate_profile("qa", format="yaml", properties={"own": values})

    assert yaml.safe_load(contents(made)["application-qa.yml"])["own"] == {
        "a": "no",
        "a.b": "x: #y\n",
        "c": {"d": "007", "e": "\x85\u2028😀"},
    }


@pytest.mark.parametrize("database", ["postgresql", "mysql", "mariadb"])
def test_compose_connects_the_application_to_its_database(database):
    compose = contents(kit.springboot_generate_docker(database, port=81))["compose.yaml"]
    app, server = yaml.safe_load(compose)["services"].values()

    assert app["environment"]["SPRING_DATASOURCE_URL"] == f"jdbc:{database}://db/demo"
    assert {"demo", "app", app["environment"]["SPRING_DATASOURCE_PASSWORD"]} <= {
        *server["environment"].values()
    }
    assert app["ports"] == ["81:81"]


def test_every_spelling_of_fields_gives_the_same_entity():
    objects = [{"name": "a", "type": "int", "min": 1}, {"name": "b", "required": True}]
    spellings = [objects, json.dumps(objects), "int a:min=1, b:string:required", ["a:int:min=1", objects[1]]]

    assert len({contents(kit.springboot_generate_entity("A", each))["A.java"] for each in spellings}) == 1


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("entity", {"entity_name": "Order Line"}, "not a Java identifier"),
        ("entity", {"entity_name": "String"}, "already has a meaning"),
        ("entity", {"entity_name": "A", "fields": "class"}, "keyword"),
        ("entity", {"entity_name": "A", "fields": "a:Strng"}, "Did you mean String"),
        ("entity", {"entity_name": "A", "fields": "aB, a_b"}, "column 'a_b' occurs 2 times"),
        ("entity", {"entity_name": "A", "fields": "a:int:min=2:max=1"}, "can have no value"),
        ("entity", {"entity_name": "A", "fields": "a:int:email"}, "takes no email"),
        ("entity", {"entity_name": "A", "fields": "a:int:min=NaN"}, "must be a number"),
        ("entity", {"entity_name": "A", "table": 'a"; drop'}, "cannot name a table"),
        ("repository", {"entity_name": "A", "find_by": "nme"}, "Did you mean name"),
        ("controller", {"entity_name": "A", "base_path": "/a/{b}"}, "cannot be the base path"),
        ("pagination", {"entity_name": "A", "default_size": 200}, "above maxSize"),
        ("relationship", {"entity_name": "A", "target_entity": "../B"}, "not a Java identifier"),
        ("scheduled", {"cron": "0 0 25 * * *"}, "is no hour"),
        ("scheduled", {"cron": "* *"}, "has 2 fields"),
        ("scheduled", {"zone": "Europe/Pariss"}, "Did you mean Europe/Paris"),
        ("validation", {"pattern": "(\\p{L}+"}, "no regular expression"),
        ("security", {"public_paths": "/a/**/b"}, "no valid path pattern"),
        ("profile", {"profiles": "../x"}, "no valid profile"),
        ("cache", {"package_name": "com..a"}, "not a Java identifier"),
        ("async", {"core_pool_size": 99}, "above maxPoolSize"),
    ],
)
def test_bad_arguments_name_the_cause_and_write_nothing(tmp_path, tool, arguments, message):
    with pytest.raises(JarlabError, match=message):
        getattr(kit, f"springboot_generate_{tool}")(path=tmp_path, **arguments)
    assert list(tmp_path.iterdir()) == []
