.class public Lshop/Cart;
.super Lshop/Priced;
.source "Cart.java"
.implements Ljava/lang/Runnable;

.annotation system Ldalvik/annotation/MemberClasses;
    value = { Lshop/Cart$Line; }
.end annotation
.annotation system Ldalvik/annotation/Signature;
    value = { "<T::", "Ljava/lang/Comparable<", "TT;>;>", "Lshop/Priced;", "Ljava/lang/Runnable;" }
.end annotation
.annotation runtime Lshop/Tag;
    level = .enum Ljava/lang/Thread$State;->NEW:Ljava/lang/Thread$State;
    names = { "a", "b" }
    type = Lshop/Cart$Line;
.end annotation

.field public static final LIMIT:I = 0x11
.field public static final NAME:Ljava/lang/String; = "cart"
.field public static final NONE:J = 0x0L
.field public static final LATE:I
.field public static final RATE:D = 0.25

.field private lines:Ljava/util/List;
    .annotation system Ldalvik/annotation/Signature;
        value = { "Ljava/util/List<", "Lshop/Cart$Line;", ">;" }
    .end annotation
.end field

.method static constructor <clinit>()V
    .registers 1
    const-string v0, "shop.late"
    invoke-static {v0}, Ljava/lang/Integer;->parseInt(Ljava/lang/String;)I
    move-result v0
    sput v0, Lshop/Cart;->LATE:I
    return-void
.end method

.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Lshop/Priced;-><init>()V
    return-void
.end method

.method static synthetic access$000(Lshop/Cart;)Ljava/util/List;
    .registers 2
    iget-object v0, p0, Lshop/Cart;->lines:Ljava/util/List;
    return-object v0
.end method

.method public declared-synchronized varargs find(JLjava/util/Map$Entry;[Ljava/lang/String;)Ljava/lang/Comparable;
    .registers 6
    .param p1, "since"
    .param p4, "words"
        .annotation runtime Ljava/lang/Deprecated;
        .end annotation
    .end param
    .annotation system Ldalvik/annotation/Signature;
        value = { "(J", "Ljava/util/Map$Entry<", "TT;*>;[", "Ljava/lang/String;", ")TT;" }
    .end annotation
    .annotation system Ldalvik/annotation/Throws;
        value = { Ljava/io/IOException; }
    .end annotation
    .local p3, "entry":Ljava/util/Map$Entry;, "Ljava/util/Map$Entry<TT;*>;"
    const/4 v0, 0x0
    return-object v0
.end method

.method public total(I)I
    .registers 3
    .param p1, "count"
    if-gez p1, :positive
    const/4 v0, -0x1
    return v0
    :positive
    :try
    invoke-virtual {p0}, Lshop/Cart;->price()I
    move-result v0
    div-int/2addr v0, p1
    :tried
    .catch Ljava/lang/ArithmeticException; {:try .. :tried} :caught
    return v0
    :caught
    const/16 v0, 0x11
    return v0
.end method

.method public run()V
    .registers 2
    new-instance v0, Lshop/Cart$1;
    invoke-direct {v0}, Lshop/Cart$1;-><init>()V
    invoke-static {v0}, Lshop/Cart;->later(Ljava/lang/Runnable;)V
    return-void
.end method

.method public static native later(Ljava/lang/Runnable;)V
.end method
