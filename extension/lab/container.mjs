/**
 * A module federation container, which is how JupyterLab loads a prebuilt extension and lends it its own
 * packages. This function's text becomes the start of the bundle, so it may use nothing around it.
 */
export function container(name, sharedNames, define) {
  let scope;
  let loading;

  async function borrow(packageName) {
    const versions = Object.values(scope[packageName] ?? {});
    const provider = versions.find((version) => version.loaded) ?? versions[0];
    if (!provider) throw new Error(`${name} needs ${packageName}, which this application lacks.`);
    return [packageName, (await provider.get())()];
  }

  async function load() {
    const packages = new Map(await Promise.all(sharedNames.map(borrow)));
    const module = { exports: {} };
    define(module, (packageName) => packages.get(packageName));
    return () => module.exports;
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB[name] = {
    init(shareScope) {
      scope = shareScope;
    },
    get() {
      loading ??= load();
      return loading;
    },
  };
}
