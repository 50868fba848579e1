/** Reading and shortening ids such as `com.acme.Foo$Bar.run(I)V`. A descriptor holds no dots. */

export function kindOf(id: string): "method" | "field" | "type" {
  return /\([^.]*$/.test(id) ? "method" : /:[^.]*$/.test(id) ? "field" : "type";
}

/** To rename a constructor is to rename its class. */
export function withoutConstructor(id: string): string {
  return id.replace(/\.<init>\([^.]*$/, "");
}

export function ownName(id: string): string {
  const subject = withoutConstructor(id);
  const tail = subject.slice(subject.lastIndexOf(".") + 1);
  return kindOf(subject) === "type" ? tail.replace(/^.+\$(?=.)/s, "") : tail.replace(/[(:].*/s, "");
}

/** For a sentence that names symbols, where there is little room. */
export function withoutPackages(text: string): string {
  return text.replace(/(?<![\w.$])(?:[a-z_]\w*\.){2,}(?=[A-Z])/g, "");
}

/** `o.a.commons` for `org.apache.commons`, if it is long. */
export function initials(packageName: string): string {
  return packageName.length > 16 ? packageName.replace(/([^.])[^.]*(?=\.)/gu, "$1") : packageName;
}
