// Finds where each member of a class is used, and which must keep their names. It does not follow values: whatever
// could be taken for an instance, or an instance could be taken for, is assumed to be. So a doubt keeps a name.
import ts from 'typescript';
import type { Families, Family, Member } from './families.ts';

/** Calls that read or write an object's members by their names as text. */
const REFLECTING =
  /^(Object\.(keys|entries|assign|hasOwn|defineProperty)|Reflect\.\w+|JSON\.stringify|structuredClone)$/;

export class Uses {
  /** By name: the members of each literal, interface and class that has one of that name, and so could be read as it. */
  private readonly shapes = new Map<string, { names: ReadonlySet<string>; family?: Family }[]>();
  /** Reads of a member through a type that other objects can fit, such as a `Pick` of its class. */
  private readonly loose: { member: Member; required: readonly string[] }[] = [];
  private readonly requiredByType = new Map<ts.Type, readonly string[]>();
  private readonly checker: ts.TypeChecker;
  private readonly families: Families;

  constructor(checker: ts.TypeChecker, families: Families) {
    this.checker = checker;
    this.families = families;
  }

  /** Fills in `places` and `keptFor`. The files must be all that can meet an instance. */
  find(files: readonly ts.SourceFile[]): void {
    const visit = (node: ts.Node): void => {
      this.look(node);
      ts.forEachChild(node, visit);
    };
    files.forEach(visit);
    for (const family of this.families.all) this.addShape(new Set(family.members.keys()), family);
    for (const { member, required } of this.loose) {
      const others = (this.shapes.get(member.name) ?? []).filter(({ family }) => family !== member.family);
      if (others.some(({ names }) => required.every((name) => names.has(name)))) keep(member, 'another object fits');
    }
  }

  private look(node: ts.Node): void {
    const typeOf = (at: ts.Node): ts.Type => this.checker.getTypeAtLocation(at);
    if (ts.isPropertyAccessExpression(node)) {
      if (!ts.isIdentifier(node.name) || !this.families.byName.has(node.name.text)) return;
      const type = typeOf(node.expression);
      // `view?.culler` of what is said to be a view asks whether it is one.
      const probes = node.questionDotToken && isParameter(this.checker, node.expression) && !mayBeNothing(type);
      this.read(node.name, type, Boolean(probes));
    } else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
      const name = node.propertyName ?? node.name;
      if (node.dotDotDotToken || !ts.isIdentifier(name)) this.keepFamilies(typeOf(node.parent), 'taken apart');
      else if (this.families.byName.has(name.text)) this.read(name, typeOf(node.parent), false);
    } else if (ts.isElementAccessExpression(node)) {
      const key = typeOf(node.argumentExpression);
      if (key.flags & ts.TypeFlags.NumberLike) return;
      const parts = key.isUnion() ? key.types : [key];
      if (!parts.every((part) => part.isStringLiteral())) this.keepFamilies(typeOf(node.expression), 'indexed');
      for (const part of parts) if (part.isStringLiteral()) this.keepFitting(part.value, typeOf(node.expression), true);
    } else if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.InKeyword) {
      if (ts.isStringLiteralLike(node.left)) this.keepFitting(node.left.text, typeOf(node.right), true);
      else this.keepFamilies(typeOf(node.right), 'asked for a name');
    } else if (ts.isForInStatement(node) || ts.isSpreadAssignment(node)) {
      this.keepFamilies(typeOf(node.expression), 'enumerated');
    } else if (ts.isObjectLiteralExpression(node)) {
      this.lookAtLiteral(node);
    } else if (ts.isInterfaceDeclaration(node) || ts.isTypeLiteralNode(node)) {
      this.lookAtInterface(node);
    } else if (ts.isCallExpression(node)) {
      this.lookAtCall(node);
    }
  }

  private read(name: ts.Identifier, receiver: ts.Type, probes: boolean): void {
    const type = this.checker.getApparentType(receiver.getNonNullableType());
    const declarations = type.getProperty(name.text)?.declarations ?? [];
    const members = new Set(declarations.map((each) => this.families.memberOf(each)));
    const [member] = members;
    if (!member || members.size > 1) {
      for (const each of members) if (each) keep(each, 'read through a union');
      this.keepFitting(name.text, type, declarations.length === 0);
      return;
    }
    member.places.push(name);
    if (probes) keep(member, 'tells what an argument is');
    if (!member.isPrivate) this.loose.push({ member, required: this.requiredOf(type) });
  }

  /** Keeps the name in every family whose instances could be a value of the type. */
  private keepFitting(name: string, receiver: ts.Type, evenPrivate: boolean): void {
    for (const member of this.families.byName.get(name) ?? []) {
      if (member.keptFor || (member.isPrivate && !evenPrivate)) continue;
      const type = receiver.getNonNullableType();
      const fits = (part: ts.Type): boolean =>
        this.requiredOf(part).every((each) => member.family.members.has(each)) && this.agrees(member, part);
      if ((type.isUnion() ? type.types : [type]).some(fits)) keep(member, `fits ${type.symbol?.name ?? 'a type'}`);
    }
  }

  /** Whether the member could hold what the type says of its name. If either is generic, it could. */
  private agrees({ name, declarations }: Member, type: ts.Type): boolean {
    const { checker } = this;
    const wanted = type.getProperty(name);
    if (!wanted || wanted.declarations?.some((each) => isGeneric(checker, each))) return true;
    const partsOf = (whole: ts.Type) => [whole.getNonNullableType()].flatMap((t) => (t.isUnion() ? t.types : t));
    const meet = (a: ts.Type, b: ts.Type) => checker.isTypeAssignableTo(a, b) || checker.isTypeAssignableTo(b, a);
    return declarations.some(
      (each) =>
        isGeneric(checker, each) ||
        partsOf(checker.getTypeAtLocation(each)).some((a) =>
          partsOf(checker.getTypeOfSymbol(wanted)).some((b) => meet(a, b)),
        ),
    );
  }

  private keepFamilies(type: ts.Type, why: string): void {
    for (const { members } of this.families.ofType(type)) for (const member of members.values()) keep(member, why);
  }

  /** Users may read what we do not, so an interface counts as read in full. */
  private lookAtInterface(node: ts.InterfaceDeclaration | ts.TypeLiteralNode): void {
    const type = this.checker.getTypeAtLocation(node);
    const own = node.members.flatMap(({ name }) => (name && ts.isIdentifier(name) ? name.text : []));
    if (!own.some((name) => this.families.byName.has(name))) return;
    for (const name of own) this.keepFitting(name, type, false);
    this.addShape(new Set(type.getProperties().map(({ name }) => name)));
  }

  private lookAtLiteral(node: ts.ObjectLiteralExpression): void {
    const own = node.properties.flatMap(({ name }) => (name && ts.isIdentifier(name) ? name.text : []));
    const shared = own.filter((name) => this.families.byName.has(name));
    if (shared.length === 0) return;
    const { parent } = node;
    if (
      ts.isBinaryExpression(parent) &&
      parent.left === node &&
      parent.operatorToken.kind === ts.SyntaxKind.EqualsToken
    ) {
      for (const name of shared) this.keepFitting(name, this.checker.getTypeAtLocation(parent.right), true);
    }
    const spreads = node.properties.some(ts.isSpreadAssignment);
    const spread = spreads ? this.checker.getTypeAtLocation(node).getProperties() : [];
    this.addShape(new Set([...own, ...spread.map(({ name }) => name)]));
  }

  /** A call that is given an instance may be given the name of a member with it. */
  private lookAtCall({ expression, arguments: given }: ts.CallExpression): void {
    const reflects = REFLECTING.test(expression.getText());
    const texts = given.filter(ts.isStringLiteralLike).filter(({ text }) => this.families.byName.has(text));
    for (const argument of reflects || texts.length > 0 ? given : []) {
      const type = this.checker.getTypeAtLocation(argument);
      if (reflects) this.keepFamilies(type, 'reflected on');
      for (const { members } of this.families.ofType(type)) {
        for (const { text } of texts) if (members.has(text)) keep(members.get(text) as Member, 'named in a call');
      }
    }
  }

  private addShape(names: ReadonlySet<string>, family?: Family): void {
    for (const name of names) {
      if (!this.families.byName.has(name)) continue;
      if (!this.shapes.get(name)?.push({ names, family })) this.shapes.set(name, [{ names, family }]);
    }
  }

  /** The members that a value must have to be of the type, but for those named by symbols. */
  private requiredOf(type: ts.Type): readonly string[] {
    let required = this.requiredByType.get(type);
    if (!required) {
      const all = this.checker.getApparentType(type).getProperties();
      required = all.flatMap(({ name, flags }) =>
        flags & ts.SymbolFlags.Optional || name.startsWith('__@') ? [] : name,
      );
      this.requiredByType.set(type, required);
    }
    return required;
  }
}

function keep(member: Member, why: string): void {
  member.keptFor ??= why;
}

/** Whether a declaration may depend on a type parameter: it names one, or leaves its type to be inferred among some. */
function isGeneric(checker: ts.TypeChecker, declaration: ts.Node): boolean {
  const hasParameters = (node: ts.Node): boolean => !!(node as ts.ClassDeclaration).typeParameters;
  if (!ts.findAncestor(declaration, hasParameters)) return false;
  const names = (node: ts.Node): boolean =>
    (ts.isTypeReferenceNode(node) && checker.getTypeAtLocation(node).isTypeParameter()) ||
    !!ts.forEachChild(node, (child) => !ts.isBlock(child) && names(child));
  const { type, initializer } = declaration as ts.PropertyDeclaration;
  return names(declaration) || !(type || (initializer && ts.isLiteralExpression(initializer)));
}

const mayBeNothing = (type: ts.Type): boolean => type !== type.getNonNullableType();

/** Whether the expression is a parameter, or a chain of members that starts at one. */
function isParameter(checker: ts.TypeChecker, expression: ts.Expression): boolean {
  if (ts.isPropertyAccessExpression(expression)) return isParameter(checker, expression.expression);
  const declaration = ts.isIdentifier(expression) && checker.getSymbolAtLocation(expression)?.valueDeclaration;
  return !!declaration && ts.isParameter(declaration);
}
