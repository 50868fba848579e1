"""Smali that uses every opcode, payload, kind of value and system annotation."""

from jarlab.formats.dex.opcodes import OPCODES, Reference

_LOOKUP = "Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
_SITE = "Ljava/lang/invoke/CallSite;"
BOOTSTRAP = f"Lshop/Links;->link({_LOOKUP}I){_SITE}"
METAFACTORY = (
    f"Ljava/lang/invoke/LambdaMetafactory;->metafactory({_LOOKUP}"
    f"Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;){_SITE}"
)
CONCAT = (
    f"Ljava/lang/invoke/StringConcatFactory;->makeConcatWithConstants({_LOOKUP}"
    f"Ljava/lang/String;[Ljava/lang/Object;){_SITE}"
)

_OPERANDS = {
    "": "10x",
    "v0": "11x",
    "v0, v1": "12x 22x 32x",
    "v0, v1, v2": "23x",
    ":end": "20t 30t",
    ":next{code}\n:next{code}": "10t",
    "v0, :end": "21t",
    "v0, v1, :end": "22t",
    "v0, -0x3": "11n",
    "v0, -0x1234": "21s",
    "v0, -0x12345678": "31i",
    "v0, -0x123456789abcdef0L": "51l",
    "v0, v1, -0x7f": "22b",
    "v0, v1, -0x7fff": "22s",
    "v0, {ref}": "21c 31c",
    "v0, v1, {ref}": "22c",
    "{{v0}}, {ref}": "35c",
    "{{v0 .. v0}}, {ref}": "3rc",
    "{{v0}}, {ref}, ()V": "45cc",
    "{{v0 .. v0}}, {ref}, ()V": "4rcc",
}
_BY_FORMAT = {form: operands for operands, forms in _OPERANDS.items() for form in forms.split()}
_BY_NAME = {
    "const/high16": "v0, -0x80000000",
    "const-wide/high16": "v0, -0x4000000000000000L",
    "fill-array-data": "v0, :array",
    "packed-switch": "v0, :packed\n:gap",
    "sparse-switch": "v0, :sparse",
}
_REFERENCES = {
    Reference.STRING: '"text {code}"',
    Reference.TYPE: "[Lshop/Type{code};",
    Reference.FIELD: "Lshop/Other;->field{code}:I",
    Reference.METHOD: "Lshop/Other;->method{code}(I)V",
    Reference.PROTO: "(I)V",
    Reference.CALL_SITE: f'site{{code}}("run", (I)V, 0x7)@{BOOTSTRAP}',
    Reference.METHOD_HANDLE: "invoke-static@Lshop/Other;->handled()V",
}


def _instruction(opcode):
    operands = _BY_NAME.get(opcode.name) or _BY_FORMAT[opcode.format]
    reference = _REFERENCES.get(opcode.reference, "").format(code=opcode.code)
    return f"{opcode.name} {operands.format(code=opcode.code, ref=reference)}"


_EVERY = "\n".join(
    f'.line {1000 + code}\n{_instruction(opcode)}\nconst-string v3, "after {code}"'
    for code, opcode in OPCODES.items()
)

OPCODE_CLASS = f"""
.class public Lshop/Opcodes;
.super Ljava/lang/Object;
.method public static all()V
.registers 4
{_EVERY}
:end
return-void
:array
.array-data 2
  0x1s -0x2s 0x3s
.end array-data
:packed
.packed-switch 0x7ffffffd
  :end :gap :end
.end packed-switch
:sparse
.sparse-switch
  -0x5 -> :end
  0x9 -> :end
.end sparse-switch
const-string v3, "after the payloads"
.end method
"""

CART = rf"""
.class public final Lshop/Cart$Line;
.super Ljava/lang/Object;
.implements Ljava/lang/Runnable;
.implements Ljava/io/Serializable;
.source "Cart.java"
.annotation system Ldalvik/annotation/InnerClass;
  accessFlags = 0x1a
  name = "Line"
.end annotation
.annotation system Ldalvik/annotation/EnclosingClass;
  value = Lshop/Cart;
.end annotation
.annotation runtime Lshop/Tag;
  big = 0x123456789L
  byte = -0x2t
  char = '\uffee'
  double = -1.5
  enum = .enum Lshop/Level;->HIGH:Lshop/Level;
  field = Lshop/Cart;->count:I
  flag = true
  float = 0.25f
  handle = static-get@Lshop/Cart;->count:I
  inner = .subannotation Lshop/Note;
    text = "deep"
  .end subannotation
  int = -0x800000
  list = {{0x1, 0x80}}
  method = Lshop/Cart;->total()J
  nothing = null
  proto = (I)V
  short = -0x100s
  type = [Lshop/Item;
.end annotation

.field static final A_ASSIGNED:I
.field static B_VARIABLE:I
.field static final C_OFF:Z = false
.field static final D_NAME:Ljava/lang/String; = "a\u0000b\ud83d\ude00\ud800"
.field static final E_BIG:J = -0x8000000000000000L
.field static final F_LETTER:C = 'x'
.field static final G_ON:Z = true
.field static final H_RATE:D = 0.1
.field static final I_ZERO:F = 0.0f
.field private volatile items:Ljava/util/List;
  .annotation system Ldalvik/annotation/Signature;
    value = {{"Ljava/util/List<", "Lshop/Item;", ">;"}}
  .end annotation
  .annotation build Lshop/Note;
  .end annotation
.end field

.method static constructor <clinit>()V
  .registers 1
  const/4 v0, 0x5
  sput v0, Lshop/Cart$Line;->A_ASSIGNED:I
  return-void
.end method

.method public declared-synchronized add(I)V
  .registers 3
  .annotation system Ldalvik/annotation/Throws;
    value = {{Ljava/io/IOException;}}
  .end annotation
  .param p1, "count"
    .annotation runtime Lshop/Note;
    .end annotation
  .end param
  .prologue
  .line 300
  :start
  invoke-virtual {{p0}}, Lshop/Cart$Line;->run()V
  .local v0, "x":Ljava/util/List;, "Ljava/util/List<TT;>;"
  .local p1, "y":I
  .line 20
  .source "Other.java"
  invoke-super {{p0}}, Ljava/lang/Object;->hashCode()I
  .end local v0
  :stop
  .catch Lshop/Oops; {{:start .. :stop}} :caught
  .catchall {{:start .. :stop}} :caught
  .restart local v0
  .epilogue
  return-void
  :caught
  .line 21
  throw v0
.end method

.method public add(J)V
  .registers 4
  .line 40
  fill-array-data v0, :bytes
  fill-array-data v0, :longs
  .line 41
  return-void
  :bytes
  .array-data 1
    -0x80t 0x7ft 0x1t
  .end array-data
  :longs
  .array-data 8
    -0x100000000L
  .end array-data
.end method

.method public run()V
  .registers 2
  invoke-custom {{}}, a("run", ()Lshop/Job;, ()V, invoke-static@Lshop/Cart;->body()V, ()V)@{METAFACTORY}
  invoke-custom {{v0}}, b("join", (I)Ljava/lang/String;, "Total: \u0001 of \u0002", "\u0001!")@{CONCAT}
  return-void
.end method

.method public native peek()I
.end method
"""

TAG = """
.class public interface abstract annotation Lshop/Tag;
.super Ljava/lang/Object;
.implements Ljava/lang/annotation/Annotation;
.annotation system Ldalvik/annotation/AnnotationDefault;
  value = .subannotation Lshop/Tag;
    label = "unnamed"
  .end subannotation
.end annotation
.method public abstract colour()I
.end method
.method public abstract label()Ljava/lang/String;
.end method
.method public abstract weight()I
.end method
"""

POINT = ".class public final Lshop/Point;\n.super Lcom/android/tools/r8/RecordTag;\n"

SAMPLES = (OPCODE_CLASS, CART, TAG, POINT)
