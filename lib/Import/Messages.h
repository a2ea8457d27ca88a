//===- Messages.h - Protocol buffers from files ---------------------------===//

#ifndef XLAC_LIB_IMPORT_MESSAGES_H
#define XLAC_LIB_IMPORT_MESSAGES_H

#include "xlac/Support/LLVM.h"

#include "llvm/Support/MemoryBuffer.h"

#include <google/protobuf/message.h>

namespace xlac {

/// The content of a file, with any text as UTF-8 and no byte-order mark.
Expected<std::unique_ptr<llvm::MemoryBuffer>> readDecoded(StringRef path);

/// Reads binary or text `content`. Text with an unknown field is refused.
Error parseMessage(StringRef path, StringRef content,
                   google::protobuf::Message &message);

} // namespace xlac

#endif // XLAC_LIB_IMPORT_MESSAGES_H
