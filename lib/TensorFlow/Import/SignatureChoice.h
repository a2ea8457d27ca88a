//===- SignatureChoice.h - What --signature chooses -----------------------===//

#ifndef XLAC_LIB_TENSORFLOW_IMPORT_SIGNATURECHOICE_H
#define XLAC_LIB_TENSORFLOW_IMPORT_SIGNATURECHOICE_H

#include "xlac/TensorFlow/Import.h"

namespace xlac {

/// Those of `signatures` that `options` ask for, or else the default. Empty if
/// there is none to use.
Expected<std::vector<ImportedSignature>>
chooseSignatures(ArrayRef<ImportedSignature> signatures,
                 const ImportOptions &options);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_IMPORT_SIGNATURECHOICE_H
