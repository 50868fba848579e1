import jarlab
from jarlab.editing.renaming.lenient import plan_leniently
from jarlab.editing.renaming.request import Request, Rules
from jarlab.symbols import Symbol
from tests.support.programs import javac

CODE = """class A { void a() {} void b() {} }
class B extends A { void a() {} }
class C extends A { void a() {} }"""


def test_a_family_that_is_given_two_names_keeps_its_own(tmp_path):
    request, rules = Request(), Rules(as_java=False, spare_reserved=True, keep_access=True, skip=True)
    for owner, name, new in (("A", "a", "one"), ("B", "a", "one"), ("C", "a", "two"), ("A", "b", "three")):
        request.members[Symbol(owner, name, "()V")] = new
    with jarlab.open(javac({"A.java": CODE}, tmp_path / "classes")) as ws:
        proposal = plan_leniently(ws.snapshot, request, rules, ())

    assert proposal.step.members == {Symbol("A", "b", "()V"): "three"}
    assert set(proposal.skipped) == {"A.a()V", "B.a()V", "C.a()V"}
