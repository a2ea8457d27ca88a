//===- ProjectScope.cpp - Keeps clang-tidy out of system headers ----------===//
//
// clang-tidy reports nothing in system headers, but some of its checks still
// walk the whole translation unit: readability-identifier-naming does, and so
// does every check that asks for a node's parent. That deserializes all of the
// precompiled header, and is nine tenths of the time that a typical file takes.
//
// This plugin, which `clang-tidy --load` takes, limits such walks to the
// top-level declarations that lie outside system headers. A check can still
// follow a reference to any other declaration.
//
//===----------------------------------------------------------------------===//

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class ScopeSetter : public ASTConsumer {
public:
  void HandleTranslationUnit(ASTContext &context) override {
    const SourceManager &sources = context.getSourceManager();
    std::vector<Decl *> scope;
    for (Decl *decl : context.getTranslationUnitDecl()->decls())
      if (!sources.isInSystemHeader(decl->getLocation()))
        scope.push_back(decl);
    context.setTraversalScope(scope);
  }
};

class ProjectScopeAction : public PluginASTAction {
public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ScopeSetter>();
  }
};

} // namespace

static FrontendPluginRegistry::Add<ProjectScopeAction>
    registration("project-scope", "Skip the declarations of system headers");
