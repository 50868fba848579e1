.class public final Lshop/Cart$Line;
.super Ljava/lang/Object;

.annotation system Ldalvik/annotation/EnclosingClass;
    value = Lshop/Cart;
.end annotation
.annotation system Ldalvik/annotation/InnerClass;
    accessFlags = 0x14
    name = "Line"
.end annotation

.field final synthetic this$0:Lshop/Cart;

.method constructor <init>(Lshop/Cart;I)V
    .registers 3
    .param p2, "amount"
    iput-object p1, p0, Lshop/Cart$Line;->this$0:Lshop/Cart;
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method

.method siblings()I
    .registers 2
    iget-object v0, p0, Lshop/Cart$Line;->this$0:Lshop/Cart;
    invoke-static {v0}, Lshop/Cart;->access$000(Lshop/Cart;)Ljava/util/List;
    move-result-object v0
    invoke-interface {v0}, Ljava/util/List;->size()I
    move-result v0
    return v0
.end method
