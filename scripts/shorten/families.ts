import ts from 'typescript';

/** A class with all that extend it. Its instances may be taken for one another, so a name means one thing in it. */
export interface Family {
  readonly classes: ts.ClassDeclaration[];
  /** Its instance members, by name. */
  readonly members: Map<string, Member>;
  /** Whether users' code may extend it, or a class that is not ours is its base. */
  isOpen: boolean;
}

export interface Member {
  readonly name: string;
  readonly family: Family;
  readonly declarations: ts.ClassElement[];
  /** Every place that spells its name, declarations too. */
  readonly places: ts.Identifier[];
  /** Whether each of its declarations is private or protected, so that no other type can stand for its class. */
  isPrivate: boolean;
  /** Why it must keep its name; null if it need not. */
  keptFor: string | null;
}

/** The families of some files' classes, and the member of each declaration. */
export class Families {
  readonly all: Family[] = [];
  /** The members of the chosen families. */
  readonly byName = new Map<string, Member[]>();
  private readonly byClass = new Map<ts.Node, Family>();
  private readonly byDeclaration = new Map<ts.Node, Member>();
  private readonly checker: ts.TypeChecker;

  constructor(checker: ts.TypeChecker, classes: readonly ts.ClassDeclaration[]) {
    this.checker = checker;
    const known = new Set<ts.Node>(classes);
    for (const each of classes) {
      let root = each;
      let base = this.baseOf(root);
      for (; base && known.has(base); base = this.baseOf(root)) root = base as ts.ClassDeclaration;
      const family: Family = this.byClass.get(root) ?? { classes: [], members: new Map(), isOpen: base !== null };
      if (!this.byClass.has(root)) this.all.push(family);
      this.byClass.set(root, family).set(each, family);
      family.classes.push(each);
      for (const element of each.members) this.addMember(family, element);
    }
  }

  /** Has the members of these families looked for. */
  choose(chosen: readonly Family[]): void {
    for (const member of chosen.flatMap(({ members }) => [...members.values()])) {
      this.byName.set(member.name, [...(this.byName.get(member.name) ?? []), member]);
    }
  }

  ofClass(declaration: ts.Node | undefined): Family | undefined {
    return declaration && this.byClass.get(declaration);
  }

  /** Those whose instances a value of the type is said to be. */
  ofType(type: ts.Type): Family[] {
    const parts = type.isUnionOrIntersection() ? type.types : [type];
    return parts.flatMap((part) => this.ofClass(this.checker.getApparentType(part).symbol?.valueDeclaration) ?? []);
  }

  memberOf(declaration: ts.Node): Member | undefined {
    return this.byDeclaration.get(declaration);
  }

  /** Null for a class that extends none, and undefined for one whose base is no declared class. */
  private baseOf(declaration: ts.ClassDeclaration): ts.Node | null | undefined {
    const clause = declaration.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword);
    return clause ? this.checker.getTypeAtLocation(clause.types[0]).symbol?.valueDeclaration : null;
  }

  private addMember(family: Family, element: ts.ClassElement): void {
    const flags = ts.getCombinedModifierFlags(element);
    if (!element.name || !ts.isIdentifier(element.name) || flags & ts.ModifierFlags.Static) return;
    const name = element.name.text;
    let member = family.members.get(name);
    if (!member) {
      member = { name, family, declarations: [], places: [], isPrivate: true, keptFor: null };
      family.members.set(name, member);
    }
    member.isPrivate &&= (flags & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0;
    if (ts.getJSDocTags(element).some(({ tagName }) => tagName.text === 'keepName')) member.keptFor = 'its tag';
    member.declarations.push(element);
    member.places.push(element.name);
    this.byDeclaration.set(element, member);
  }
}
