//===- Products.h - The code that a compilation gives ---------------------===//
//
// These functions take a compilation that has been configured, and run
// whichever phases they still need.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DRIVER_PIPELINE_PRODUCTS_H
#define XLAC_DRIVER_PIPELINE_PRODUCTS_H

#include "xlac/Driver/Pipeline/Compilation.h"

namespace xlac {

/// `text` with what C does not allow in a name replaced.
std::string makeIdentifier(StringRef text);

/// Writes the code of the model, whose symbols start with `name`, and its C
/// header. `weights` receives their file, and is null unless they are external.
Error writeCode(Compilation &compilation, StringRef name, Format format,
                llvm::raw_pwrite_stream &code, llvm::raw_ostream &header,
                llvm::raw_ostream *weights);

/// Makes the model ready to run on the executor of the options. The result is
/// valid as long as `compilation`.
Expected<std::unique_ptr<Executable>> loadModel(Compilation &compilation);

/// The same for another module, which has been through the phases already.
Expected<std::unique_ptr<Executable>> loadModule(Compilation &compilation,
                                                 mlir::ModuleOp module);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_PRODUCTS_H
