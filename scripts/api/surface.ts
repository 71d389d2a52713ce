// The public surface, as the published declarations give it.
import ts from 'typescript';

/** One import of the package. */
export interface Entry {
  /** Such as `helio-scene/gltf`. */
  readonly specifier: string;
  /** Such as `gltf`; `core` for the package itself. */
  readonly name: string;
  /** What it is for, in a sentence or two. */
  readonly summary: string;
  /** The path of its declarations. */
  readonly types: string;
}

/** An export, or a member of one. */
export interface Item {
  readonly name: string;
  /** What an editor shows for it, which for a member may be inherited. */
  readonly doc: string;
  /** Several for overloads, and for a getter with a setter. */
  readonly declarations: readonly ts.Declaration[];
}

export interface Export extends Item {
  /** Whether it exists when the program runs. A class that is exported as a type does not. */
  readonly isValue: boolean;
  /** The types that it extends, and that a user can import. */
  readonly bases: readonly ts.ExpressionWithTypeArguments[];
  /** Its own, and those of the bases that a user cannot import. */
  readonly members: readonly Item[];
}

const isOurs = (declaration: ts.Node): boolean => !declaration.getSourceFile().fileName.includes('/node_modules/');

const isPublic = (member: ts.NamedDeclaration): boolean =>
  !(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.NonPublicAccessibilityModifier) &&
  (member.name === undefined || ts.isIdentifier(member.name) || ts.isStringLiteral(member.name));

/** The members that a type alias spells out at its top, in any part of a union or an intersection. */
function literalMembers(type: ts.TypeNode): readonly ts.TypeElement[] {
  if (ts.isParenthesizedTypeNode(type)) return literalMembers(type.type);
  if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type)) return type.types.flatMap(literalMembers);
  return ts.isTypeLiteralNode(type) ? type.members : [];
}

export class Surface {
  readonly exports = new Map<Entry, Export[]>();
  private readonly checker: ts.TypeChecker;
  private readonly homes = new Map<ts.Symbol, Entry[]>();

  constructor(program: ts.Program, entries: readonly Entry[]) {
    this.checker = program.getTypeChecker();
    const listed = entries.map((entry) => {
      const file = program.getSourceFile(entry.types);
      const module = file && this.checker.getSymbolAtLocation(file);
      if (!module) throw new Error(`${entry.types} is missing. Run "npm run build".`);
      const aliases = this.checker.getExportsOfModule(module);
      for (const symbol of aliases.map((alias) => this.resolve(alias))) {
        this.homes.set(symbol, [...this.homesOf(symbol), entry]);
      }
      return { entry, aliases: aliases.sort((a, b) => a.name.localeCompare(b.name, 'en')) };
    });
    for (const { entry, aliases } of listed) {
      this.exports.set(
        entry,
        aliases.map((alias) => this.readExport(alias)),
      );
    }
  }

  /** The entries that export a symbol. */
  homesOf(symbol: ts.Symbol): readonly Entry[] {
    return this.homes.get(symbol) ?? [];
  }

  /** The declarations of this package that a signature names. */
  namedBy(node: ts.Node): ts.Symbol[] {
    const found = new Set<ts.Symbol>();
    const visit = (each: ts.Node): void => {
      const symbol = this.referredBy(each);
      if (symbol) found.add(symbol);
      ts.forEachChild(each, visit);
    };
    visit(node);
    return [...found];
  }

  private referredBy(node: ts.Node): ts.Symbol | undefined {
    let name: ts.Node | undefined;
    if (ts.isTypeReferenceNode(node)) name = node.typeName;
    else if (ts.isExpressionWithTypeArguments(node)) name = node.expression;
    else if (ts.isTypeQueryNode(node)) name = node.exprName;
    else if (ts.isImportTypeNode(node)) name = node.qualifier;
    const alias = name && this.checker.getSymbolAtLocation(name);
    const symbol = alias && this.resolve(alias);
    if (!symbol || symbol.flags & ts.SymbolFlags.TypeParameter) return undefined;
    return symbol.declarations?.some(isOurs) ? symbol : undefined;
  }

  private resolve(symbol: ts.Symbol): ts.Symbol {
    return symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  private docOf(symbol: ts.Symbol | undefined): string {
    return ts.displayPartsToString(symbol?.getDocumentationComment(this.checker));
  }

  private readExport(alias: ts.Symbol): Export {
    const symbol = this.resolve(alias);
    const bases: ts.ExpressionWithTypeArguments[] = [];
    const members = new Map<string, Item>();
    const collect = (declaration: ts.Declaration): void => {
      if (ts.isTypeAliasDeclaration(declaration)) this.readMembers(literalMembers(declaration.type), members);
      if (!ts.isInterfaceDeclaration(declaration) && !ts.isClassDeclaration(declaration)) return;
      this.readMembers(declaration.members, members);
      for (const base of declaration.heritageClauses?.flatMap((clause) => clause.types) ?? []) {
        const named = this.referredBy(base);
        if (named && !this.homes.has(named)) named.declarations?.forEach(collect);
        else bases.push(base);
      }
    };
    const declarations = symbol.declarations ?? [];
    declarations.forEach(collect);
    const isValue =
      !!(symbol.flags & ts.SymbolFlags.Value) && !alias.declarations?.some(ts.isTypeOnlyExportDeclaration);
    return { name: alias.name, doc: this.docOf(symbol), declarations, isValue, bases, members: [...members.values()] };
  }

  /** Adds those that are not there yet, so a type's own member wins over its base's. */
  private readMembers(list: readonly ts.NamedDeclaration[], into: Map<string, Item>): void {
    const nameOf = (member: ts.NamedDeclaration): string =>
      member.name?.getText() ?? (ts.isConstructorDeclaration(member) ? 'constructor' : '[key]');
    const shown = list.filter(isPublic);
    for (const member of shown) {
      const name = nameOf(member);
      if (into.has(name)) continue;
      const doc = member.name
        ? this.docOf(this.checker.getSymbolAtLocation(member.name))
        : (ts.getTextOfJSDocComment(ts.getJSDocCommentsAndTags(member)[0]?.comment) ?? '');
      into.set(name, { name, doc, declarations: shown.filter((other) => nameOf(other) === name) });
    }
  }
}

/** The parts of an export that a user sees: all but its private members and the names of its hidden bases. */
export function signaturesOf({ declarations, bases, members }: Export): ts.Node[] {
  const heads = declarations.flatMap((each): readonly ts.Node[] =>
    ts.isInterfaceDeclaration(each) || ts.isClassDeclaration(each) ? (each.typeParameters ?? []) : [each],
  );
  return [...heads, ...bases, ...members.flatMap((member) => member.declarations)];
}
