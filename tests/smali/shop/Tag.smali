.class public interface abstract annotation Lshop/Tag;
.super Ljava/lang/Object;
.implements Ljava/lang/annotation/Annotation;

.annotation system Ldalvik/annotation/AnnotationDefault;
    value = .subannotation Lshop/Tag;
        names = { "plain" }
    .end subannotation
.end annotation

.method public abstract level()Ljava/lang/Thread$State;
.end method

.method public abstract names()[Ljava/lang/String;
.end method

.method public abstract type()Ljava/lang/Class;
.end method
