//===- Support.cpp - What the fuzzers share -------------------------------===//

#include "Support.h"

#include "xlac/Passes/Phases.h"

#include "llvm/Support/FileSystem.h"

using namespace xlac;

namespace {
struct Folder {
  Folder() {
    llvm::cantFail(llvm::errorCodeToError(
        llvm::sys::fs::createUniqueDirectory("xlac-fuzz", path)));
  }
  ~Folder() { std::ignore = llvm::sys::fs::remove_directories(path); }

  llvm::SmallString<128> path;
};
} // namespace

std::string fuzz::writeFile(StringRef name, StringRef content) {
  static Folder folder;
  std::string path = (folder.path + "/" + name).str();
  // A file system may flush a file that is rewritten, which is slow.
  std::error_code error = llvm::sys::fs::remove(path);
  llvm::raw_fd_ostream(path, error) << content;
  return path;
}

std::unique_ptr<mlir::MLIRContext> fuzz::createContext() {
  mlir::DialectRegistry registry;
  registerDialects(registry);
  auto context = std::make_unique<mlir::MLIRContext>(
      registry, mlir::MLIRContext::Threading::DISABLED);
  context->getDiagEngine().registerHandler(
      [](mlir::Diagnostic &diagnostic) { std::ignore = diagnostic.str(); });
  return context;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  llvm::consumeError(fuzz::parse(StringRef(data, size)));
  return 0;
}
