// What javac says that each call goes to.
// Usage: java [-cp DEPENDENCIES] JavaCalls.java REPOSITORY FOLDER... > calls.jsonl
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.*;

public class JavaCalls extends TreePathScanner<Void, Void> {
  private final Path root;
  private final Trees trees;

  JavaCalls(Path root, Trees trees) {
    this.root = root;
    this.trees = trees;
  }

  public static void main(String[] arguments) throws Exception {
    Path root = Path.of(arguments[0]).toRealPath();
    List<Path> files = new ArrayList<>();
    for (String folder : Arrays.copyOfRange(arguments, 1, arguments.length)) {
      try (var paths = Files.walk(root.resolve(folder))) {
        paths.filter(path -> path.getFileName().toString().matches("\\w+\\.java")).sorted().forEach(files::add);
      }
    }
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    var sources = manager.getJavaFileObjectsFromPaths(files);
    var task = (JavacTask) compiler.getTask(null, manager, problem -> {}, options, null, sources);
    var units = task.parse();
    task.analyze();
    units.forEach(unit -> new JavaCalls(root, Trees.instance(task)).scan(unit, null));
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
    Tree callee = call.getMethodSelect();
    boolean isImplicitSuper = end(callee) < 0;
    if (!isImplicitSuper) report(callee, end(callee), callee instanceof MemberSelectTree);
    return super.visitMethodInvocation(call, unused);
  }

  @Override
  public Void visitMemberReference(MemberReferenceTree reference, Void unused) {
    boolean isNew = reference.getMode() == MemberReferenceTree.ReferenceMode.NEW;
    report(isNew ? reference.getQualifierExpression() : reference, end(reference), !isNew);
    return super.visitMemberReference(reference, unused);
  }

  @Override
  public Void visitNewClass(NewClassTree creation, Void unused) {
    if (end(creation.getIdentifier()) >= 0) report(creation.getIdentifier(), start(creation.getIdentifier()), false);
    return super.visitNewClass(creation, unused);
  }

  @Override
  public Void visitAnnotation(AnnotationTree annotation, Void unused) {
    report(annotation.getAnnotationType(), start(annotation), false);
    return super.visitAnnotation(annotation, unused);
  }

  private void report(Tree callee, long position, boolean isMethod) {
    Element element = trees.getElement(new TreePath(getCurrentPath(), callee));
    boolean known = element != null && element.asType().getKind() != TypeKind.ERROR;
    TreePath declaration = known ? trees.getPath(element) : null;
    String target = declaration == null ? "" : "[\"%s\", %d, true]".formatted(path(declaration), line(declaration));
    System.out.printf(
        "{\"path\": \"%s\", \"line\": %d, \"name\": \"%s\", \"method\": %b, \"known\": %b, \"targets\": [%s]}%n",
        path(getCurrentPath()),
        getCurrentPath().getCompilationUnit().getLineMap().getLineNumber(position),
        element == null ? "" : element.getSimpleName(),
        isMethod,
        known,
        target);
  }

  private long start(Tree tree) {
    return trees.getSourcePositions().getStartPosition(getCurrentPath().getCompilationUnit(), tree);
  }

  private long end(Tree tree) {
    return trees.getSourcePositions().getEndPosition(getCurrentPath().getCompilationUnit(), tree);
  }

  private long line(TreePath declaration) {
    CompilationUnitTree unit = declaration.getCompilationUnit();
    return unit.getLineMap().getLineNumber(trees.getSourcePositions().getStartPosition(unit, declaration.getLeaf()));
  }

  private String path(TreePath tree) {
    return root.relativize(Path.of(tree.getCompilationUnit().getSourceFile().toUri())).toString().replace('\\', '/');
  }
}
