//===- Progress.cpp - A line that shows what a long compilation does ------===//

#include "xlac/Driver/Support/Progress.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <condition_variable>
#include <mutex>
#include <thread>

using namespace xlac;
using namespace std::chrono_literals;

namespace {
struct Line {
  /// Spaces, unlike escape codes, work on every terminal.
  void draw(const std::string &text) {
    if (width > 0)
      llvm::errs() << "\r" + std::string(width, ' ') + "\r";
    llvm::errs() << text;
    width = text.size();
  }

  std::mutex mutex;
  std::condition_variable stopped;
  std::thread thread;
  std::string activity;
  size_t width = 0;
  bool isStopped = false;
};
} // namespace

static Line &getLine() {
  static Line line;
  return line;
}

void progress::start() {
  if (!llvm::sys::Process::StandardErrIsDisplayed())
    return;
  getLine().thread = std::thread([&line = getLine(),
                                  start = std::chrono::steady_clock::now()] {
    std::unique_lock lock(line.mutex);
    for (std::chrono::milliseconds time = 2s; !line.stopped.wait_until(
             lock, start + time, [&] { return line.isStopped; });
         time += 250ms)
      line.draw("xlac: " + std::to_string(time / 1s) + " s, " + line.activity);
    line.draw("");
  });
}

void progress::stop() {
  Line &line = getLine();
  if (!line.thread.joinable())
    return;
  {
    std::scoped_lock lock(line.mutex);
    line.isStopped = true;
  }
  line.stopped.notify_one();
  line.thread.join();
}

void progress::set(const Twine &activity) {
  std::scoped_lock lock(getLine().mutex);
  getLine().activity = activity.str();
}

void progress::print(StringRef text) {
  std::scoped_lock lock(getLine().mutex);
  getLine().draw("");
  llvm::errs() << text;
}
