//===- Jit.h - Loads an object into this process --------------------------===//

#ifndef XLAC_BACKENDS_COMMON_JIT_H
#define XLAC_BACKENDS_COMMON_JIT_H

#include "xlac/Backends/Common/Interface.h"
#include "xlac/Backends/Common/Tables.h"
#include "xlac/Support/LLVM.h"

#include "llvm/ADT/SmallVector.h"

#include <memory>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace xlac {

/// An object file, linked against the libraries of this process.
class LoadedObject {
public:
  static Expected<std::unique_ptr<LoadedObject>>
  load(SmallVector<char, 0> object);

  explicit LoadedObject(std::unique_ptr<llvm::orc::LLJIT> jit);
  ~LoadedObject();

  /// Supplies a symbol that the object needs. Call it before bind().
  Error define(StringRef symbol, const void *address);

  template <typename Function>
  Error bind(Function *&function, const Twine &symbol) {
    void *address = nullptr;
    Error error = lookUp(symbol).moveInto(address);
    function = reinterpret_cast<Function *>(address);
    return error;
  }

private:
  Expected<void *> lookUp(const Twine &symbol);

  std::unique_ptr<llvm::orc::LLJIT> jit;
};

/// The C interface of a loaded model that also exports `model_profile`.
struct ModelFunctions {
  Error bind(LoadedObject &object, StringRef prefix);

  size_t (*getWorkspaceBytes)(int32_t) = nullptr;
  size_t (*getStateBytes)() = nullptr;
  int32_t (*init)(const xlac_context *) = nullptr;
  int32_t (*run)(const void *const *, void *const *,
                 const xlac_context *) = nullptr;
  int32_t (*profile)(const void *const *, void *const *, const xlac_context *,
                     const xlac_observer *) = nullptr;
  int32_t (*wait)(const xlac_context *) = nullptr;
  void (*release)(const xlac_context *) = nullptr;
  const char *(*getMessage)(int32_t) = nullptr;
};

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_JIT_H
