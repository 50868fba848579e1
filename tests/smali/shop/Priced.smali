.class public abstract Lshop/Priced;
.super Ljava/lang/Object;

.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method

.method public price()I
    .registers 2
    const/16 v0, 0x78
    return v0
.end method

.method public abstract total(I)I
.end method
