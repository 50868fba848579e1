"""Faults that depend on where a value comes from, or on what else the file does."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from jarlab.formats.syntax_trees import ancestors, arguments, children, field_text, text_of, walk
from jarlab.kit.javasyntax.values import Values
from jarlab.kit.projects.findings import Finding, Severity, shortened
from jarlab.kit.projects.tree import place_of

_RUNS_SQL = re.compile(
    r"execute(Query|(Large)?Update)?|prepare(Statement|Call)|addBatch|create(Native|SQL)?Query"
    r"|query(For\w+)?|(batchU|u)pdate|rawQuery|execSQL|sql"
)
_SQL = re.compile(
    r"\s*\(?(select\b.*\bfrom|insert\s+into|update\b.*\bset|delete\s+from|merge\s+into|from\b.*\bwhere"
    r"|(create|drop|alter|truncate)\s+table)\b",
    re.IGNORECASE | re.DOTALL,
)
_ESCAPED = re.compile(r"(?i)quote|escape|sanitiz|placeholders|nCopies|repeat")
_REQUEST_ANNOTATION = re.compile(
    r"@(Request(Param|Header|Body|Part)|PathVariable|CookieValue|(Query|Path|Form|Header)Param)\b"
)
_REQUEST_GETTER = re.compile(r"get(Parameter(Values)?|Header|QueryString|PathInfo|RequestURI)")
_CHECKS_A_PATH = re.compile(r'\.(startsWith|getFileName|matches)\(|FilenameUtils\.getName|contains\("\.\."')
_FILE_KINDS = ("", "InputStream", "OutputStream", "Reader", "Writer")
_XML_FACTORIES = (
    *("javax.xml.parsers.DocumentBuilderFactory", "javax.xml.parsers.SAXParserFactory"),
    "javax.xml.stream.XMLInputFactory",
)
_HARDENS_XML = re.compile(
    r"disallow-doctype-decl|external-general-entities|ACCESS_EXTERNAL_DTD|FEATURE_SECURE_PROCESSING"
    r"|SUPPORT_DTD|supportDTD|IS_SUPPORTING_EXTERNAL_ENTITIES|isSupportingExternalEntities|set(Entity|XML)Resolver"
)
_SECRET_NAME = re.compile(r"(?i)(token|password|secret|salt|nonce|session_?id|api_?key)$|otp$")
_SHELL = re.compile(r"(\S*/)?(ba|z|da)?sh\b|cmd(\.exe)?\b|powershell")

_Fault = tuple[str, Severity, int, str]


def faults(values: Values) -> Iterator[Finding]:
    for call, name in values.calls():
        for rule, severity, cwe, message in (*_injections(values, call, name), *_choices(values, call, name)):
            yield Finding(rule, severity, place_of(values.source, call), message, cwe)


def _injections(values: Values, call: Node, name: str) -> Iterator[_Fault]:
    if not (given := arguments(call)):
        return

    def on(*classes: str) -> bool:
        return any(values.means(values.receiver(call), each) for each in classes)

    if _RUNS_SQL.fullmatch(name):
        text = " ".join(part for part in values.parts(given[0]) if isinstance(part, str))
        pasted = [part for part in values.unknown(given[0]) if not _ESCAPED.search(text_of(part))]
        if _SQL.match(text) and pasted:
            severity, origin = _origin(values, pasted)
            yield (
                "sql-injection",
                severity,
                89,
                f"{origin} is pasted into SQL. Bind it, or allow only known names.",
            )
    elif (name == "exec" and on("java.lang.Runtime")) or (
        name == "<init>" and on("java.lang.ProcessBuilder")
    ):
        words = given[:1] if name == "exec" else given
        words = children(words[0].child_by_field_name("value")) or words
        # The later words of a list are only arguments, unless a shell reads them.
        read = words if _SHELL.match(values.constant(words[0]) or "") else words[:1]
        if pasted := [part for word in read for part in values.unknown(word)]:
            severity, origin = _origin(values, pasted)
            yield "command-injection", severity, 78, f"{origin} decides what command runs."
    elif (name == "<init>" and on(*(f"java.io.File{kind}" for kind in _FILE_KINDS))) or (
        name == "resolve" or (name in ("get", "of") and on("java.nio.file.Paths", "java.nio.file.Path"))
    ):
        severity, origin = _origin(values, [part for each in given for part in values.unknown(each)])
        is_path = name != "resolve" or on("java.nio.file.Path", "java.nio.file.Paths")
        if severity == "high" and is_path and not _CHECKS_A_PATH.search(text_of(_method_around(call))):
            yield (
                "path-traversal",
                "high",
                22,
                f"{origin} names a file, and may hold ../ to leave the folder.",
            )


def _origin(values: Values, parts: list[Node]) -> tuple[Severity, str]:
    for part in parts:
        if any(_is_from_request(values, node) for node in walk(part)):
            return "high", f"{shortened(text_of(part))}, from the request,"
    return "medium", shortened(text_of(parts[0])) if parts else ""


def _is_from_request(values: Values, node: Node) -> bool:
    if node.type == "method_invocation":
        name = field_text(node, "name")
        is_getter = _REQUEST_GETTER.fullmatch(name) and values.receiver(node).endswith("Request")
        return bool(is_getter) or name in ("getOriginalFilename", "getSubmittedFileName")
    variable = values.variable(node)
    is_parameter = variable is not None and variable.node.type == "formal_parameter"
    # Numbers have no parts, and an upload is its content, not a name.
    if not variable or not is_parameter or not values.parts(node) or values.type_of(node) == "MultipartFile":
        return False
    return bool(_REQUEST_ANNOTATION.search(text_of(variable.node)))


def _choices(values: Values, call: Node, name: str) -> Iterator[_Fault]:
    text = values.source.text
    if name in ("newInstance", "newFactory", "newDefaultInstance"):
        is_factory = any(values.means(field_text(call, "object"), each) for each in _XML_FACTORIES)
        if (
            is_factory
            and re.search(r"\.(parse|createXML\w+Reader)\(", text)
            and not _HARDENS_XML.search(text)
        ):
            message = "The parser follows external entities, so a document can read files. Disallow DOCTYPE."
            yield "xml-external-entities", "medium", 611, message
    elif name == "getInstance" and field_text(call, "object") == "NoOpPasswordEncoder":
        yield "plain-passwords", "high", 256, "Passwords are stored as they are. Use BCryptPasswordEncoder."
    elif name in ("csrf", "disable") and "springframework.security" in text and "STATELESS" not in text:
        chained = name == "disable" and field_text(call, "object").endswith("csrf()")
        if chained or (name == "csrf" and re.search(r"(\.|::)disable\b", field_text(call, "arguments"))):
            yield (
                "csrf-disabled",
                "medium",
                352,
                "With sessions and no CSRF check, other sites can act as the user.",
            )
    elif re.fullmatch(r"(set|add)?[aA]llowedOriginPatterns?", name) and '"*"' in field_text(
        call, "arguments"
    ):
        if re.search(r"[aA]llowCredentials\(true\)", text_of(_method_around(call))):
            yield "open-cors", "high", 942, "Every site may read answers that carry the user's credentials."
    elif re.fullmatch(r"next(Int|Long|Bytes|Double)|random", name) and _is_predictable(values, call):
        holder = next((node for node in ancestors(call) if node.type == "variable_declarator"), call)
        names = (field_text(holder, "name"), field_text(_method_around(call), "name"))
        if any(map(_SECRET_NAME.search, names)):
            yield "predictable-secret", "medium", 338, "This generator can be predicted. Use SecureRandom."


def _is_predictable(values: Values, call: Node) -> bool:
    classes = ("java.util.Random", "java.lang.Math", "java.util.concurrent.ThreadLocalRandom")
    weak = any(values.means(values.receiver(call), each) for each in classes)
    return weak and "new SecureRandom" not in values.source.text


def _method_around(node: Node) -> Node:
    return next(
        (up for up in ancestors(node) if up.type in ("method_declaration", "constructor_declaration")), node
    )
