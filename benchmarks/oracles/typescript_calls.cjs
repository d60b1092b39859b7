// What the TypeScript checker says that each call goes to.
// Usage: NODE_PATH=<node_modules with typescript> node typescript_calls.cjs REPOSITORY PATH_REGEX > calls.jsonl
const path = require('path')
const ts = require('typescript')

const root = path.resolve(process.argv[2])
const wanted = new RegExp(process.argv[3])
const config = ts.readConfigFile(path.join(root, 'tsconfig.json'), ts.sys.readFile).config
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, root)
const program = ts.createProgram(fileNames, options)
const checker = program.getTypeChecker()

const pathOf = node => path.relative(root, node.getSourceFile().fileName).replaceAll(path.sep, '/')
const lineOf = node => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1
const isForeign = node => /^\.\.|node_modules\//.test(pathOf(node))

function declarations(symbol) {
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol)
  return symbol?.declarations ?? []
}

function report(call) {
  const callee = ts.skipOuterExpressions(call.expression)
  const method = ts.isPropertyAccessExpression(callee)
  const name = method ? callee.name : callee
  const named = declarations(checker.getSymbolAtLocation(name))
  // Through a variable, the function that it holds is a right answer too, though not a required one.
  const held = [checker.getResolvedSignature(call)?.declaration].filter(Boolean)
  const place = required => node => [pathOf(node), lineOf(node.name ?? node), required]
  // A built-in such as `String` stays foreign even if the project adds to its interface.
  const targets = named.some(isForeign)
    ? []
    : [...named.map(place(true)), ...held.filter(node => !isForeign(node)).map(place(false))]
  const known = named.length > 0
  const row = { path: pathOf(call), line: lineOf(name), name: name.getText(), method, known, targets }
  console.log(JSON.stringify(row))
}

function visit(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) report(node)
  ts.forEachChild(node, visit)
}

program.getSourceFiles().filter(file => wanted.test(pathOf(file))).forEach(visit)
