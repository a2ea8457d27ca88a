//===- Jit.cpp - Loads an object into this process ------------------------===//

#include "xlac/Backends/Common/Jit.h"

#include "xlac/Support/Error.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace xlac;

static Error cannotLoad(Error cause) {
  return runError("cannot load the compiled model: " +
                  toString(std::move(cause)));
}

LoadedObject::LoadedObject(std::unique_ptr<llvm::orc::LLJIT> jit)
    : jit(std::move(jit)) {}

LoadedObject::~LoadedObject() = default;

Expected<std::unique_ptr<LoadedObject>>
LoadedObject::load(SmallVector<char, 0> object) {
  auto jit = llvm::orc::LLJITBuilder()
                 .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                 .create();
  if (!jit)
    return cannotLoad(jit.takeError());
  if (Error error =
          (*jit)->addObjectFile(std::make_unique<llvm::SmallVectorMemoryBuffer>(
              std::move(object), /*RequiresNullTerminator=*/false)))
    return cannotLoad(std::move(error));
  return std::make_unique<LoadedObject>(std::move(*jit));
}

Error LoadedObject::define(StringRef symbol, const void *address) {
  return jit->getMainJITDylib().define(
      llvm::orc::absoluteSymbols({{jit->mangleAndIntern(symbol),
                                   {llvm::orc::ExecutorAddr::fromPtr(address),
                                    llvm::JITSymbolFlags::Exported}}}));
}

Expected<void *> LoadedObject::lookUp(const Twine &symbol) {
  Expected<llvm::orc::ExecutorAddr> address = jit->lookup(symbol.str());
  if (!address)
    return cannotLoad(address.takeError());
  return address->toPtr<void *>();
}

Error ModelFunctions::bind(LoadedObject &object, StringRef prefix) {
  Error error = Error::success();
  auto bindOne = [&](auto &function, StringRef ending) {
    if (!error)
      error = object.bind(function, prefix + "_" + ending);
  };
  bindOne(getWorkspaceBytes, "workspace_bytes");
  bindOne(getStateBytes, "state_bytes");
  bindOne(init, "init");
  bindOne(run, "run");
  bindOne(profile, "profile");
  bindOne(wait, "wait");
  bindOne(release, "release");
  bindOne(getMessage, "error");
  return error;
}
