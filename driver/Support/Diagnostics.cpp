//===- Diagnostics.cpp - Messages and exit statuses -----------------------===//

#include "xlac/Driver/Support/Diagnostics.h"

#include "xlac/Driver/Support/Progress.h"
#include "xlac/Support/Location.h"

#include "Reproducer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <cstdlib>

using namespace xlac;

std::string xlac::escape(StringRef text) {
  std::string escaped;
  while (!text.empty()) {
    const llvm::UTF8 *next = text.bytes_begin();
    llvm::UTF32 code = 0;
    bool isValid =
        llvm::convertUTF8Sequence(&next, text.bytes_end(), &code,
                                  llvm::strictConversion) == llvm::conversionOK;
    bool isControl = code < 0x20 || (code >= 0x7f && code < 0xa0);
    size_t length = isValid && !isControl ? next - text.bytes_begin() : 1;
    if (isValid && !isControl)
      escaped += text.take_front(length);
    else
      escaped += "\\x" + llvm::toHex(text.take_front(), /*LowerCase=*/true);
    text = text.drop_front(length);
  }
  return escaped;
}

std::string xlac::toUtf8(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

std::string &xlac::getTranscript() {
  static std::string transcript;
  return transcript;
}

void xlac::printMessage(StringRef severity, const Twine &message) {
  std::string line =
      ("xlac: " + severity + ": " + escape(message.str()) + "\n").str();
  progress::print(line);
  getTranscript() += line;
}

static StringRef getName(mlir::DiagnosticSeverity severity) {
  if (severity == mlir::DiagnosticSeverity::Error)
    return "error";
  return severity == mlir::DiagnosticSeverity::Warning ? "warning" : "note";
}

std::string xlac::getMessage(const mlir::Diagnostic &diagnostic) {
  StringRef node = getNodeName(diagnostic.getLocation());
  return node.empty() ? diagnostic.str()
                      : ("node '" + node + "': " + diagnostic.str()).str();
}

void xlac::print(const mlir::Diagnostic &diagnostic) {
  printMessage(::getName(diagnostic.getSeverity()), getMessage(diagnostic));
  for (const mlir::Diagnostic &note : diagnostic.getNotes())
    print(note);
}

ExitStatus xlac::report(Error error) {
  ExitStatus status = ExitStatus::Success;
  auto add = [&](ExitStatus next, const std::string &message) {
    status = std::max(status, next);
    if (next == ExitStatus::Bug)
      printMessage("error", message + "; this is a bug in xlac");
    else if (!message.empty())
      printMessage("error", message);
  };
  llvm::handleAllErrors(
      std::move(error),
      [&](const StatusError &info) { add(info.getStatus(), info.message()); },
      [&](const llvm::ErrorInfoBase &info) {
        add(ExitStatus::Bug, info.message());
      });
  if (status == ExitStatus::Bug)
    reproducer::write();
  return status;
}

/// Allocates nothing, since the heap may be full or damaged.
[[noreturn]] static void die(ExitStatus status, StringRef message) {
  llvm::errs() << "xlac: error: " << message.rtrim()
               << (status == ExitStatus::Bug ? "; this is a bug in xlac\n"
                                             : "\n");
  if (status == ExitStatus::Bug)
    reproducer::write();
  llvm::sys::RunInterruptHandlers();
  std::_Exit(llvm::to_underlying(status));
}

void xlac::installFailureHandlers(ArrayRef<char *> arguments) {
  reproducer::prepare(arguments);
  llvm::sys::PrintStackTraceOnErrorSignal(arguments.front());
  llvm::sys::AddSignalHandler([](void *) { die(ExitStatus::Bug, "crashed"); },
                              nullptr);
  llvm::install_fatal_error_handler(
      [](void *, const char *reason, bool) { die(ExitStatus::Bug, reason); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) {
    die(ExitStatus::Refused, "out of memory; the model or its feeds are too "
                             "large for this machine");
  });
  llvm::install_out_of_memory_new_handler();
  // Then a closed pipe or a limit on file size is an ordinary failed write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}
