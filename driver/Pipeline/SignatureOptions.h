//===- SignatureOptions.h - The options of each of several signatures -----===//

#ifndef XLAC_DRIVER_PIPELINE_SIGNATUREOPTIONS_H
#define XLAC_DRIVER_PIPELINE_SIGNATUREOPTIONS_H

#include "xlac/Driver/Options.h"
#include "xlac/TensorFlow/Import.h"

namespace xlac {

/// For each of `signatures`, the options that would compile it alone. A
/// `--feed`, `--fetch` or `--const` goes to the signatures that have its name,
/// or to the one whose key and a colon come before the name.
Expected<std::vector<Options>>
distributeOptions(const Options &options,
                  ArrayRef<ImportedSignature> signatures);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_SIGNATUREOPTIONS_H
