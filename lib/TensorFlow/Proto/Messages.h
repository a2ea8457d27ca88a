//===- Messages.h - Protocol buffers from files ---------------------------===//

#ifndef XLAC_LIB_TENSORFLOW_PROTO_MESSAGES_H
#define XLAC_LIB_TENSORFLOW_PROTO_MESSAGES_H

#include "xlac/Support/LLVM.h"

#include "llvm/Support/MemoryBuffer.h"

#include <google/protobuf/message.h>

namespace xlac {

/// The content of a file. Text comes as UTF-8, without a byte-order mark, and
/// in lines that end with LF.
Expected<std::unique_ptr<llvm::MemoryBuffer>> readDecoded(StringRef path);

/// Reads binary or text `content`. Text with an unknown field is refused.
Error parseMessage(StringRef path, StringRef content,
                   google::protobuf::Message &message);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_PROTO_MESSAGES_H
