module app {
    exports app.api;
    uses app.api.Greeter;
    provides app.api.Greeter with app.impl.Polite;
}
