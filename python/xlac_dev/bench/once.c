//===- once.c - A program that gets one result from a model ---------------===//
//
//   once THREADS [BYTES FILE]...
//
// Each pair is a tensor. An input is the last BYTES of its file, and an output
// has "-" for a file. Prints the monotonic clock when the outputs are ready,
// and the bytes of the workspace.
//
//===----------------------------------------------------------------------===//

#include "caller.h"
#include "model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void require(int condition, const char *problem) {
  if (!condition) {
    fprintf(stderr, "once: error: %s\n", problem);
    exit(EXIT_FAILURE);
  }
}

static void read_tail(const char *file, void *data, long bytes) {
  FILE *stream = fopen(file, "rb");
  require(stream && fseek(stream, -bytes, SEEK_END) == 0 &&
              (long)fread(data, 1, bytes, stream) == bytes &&
              fclose(stream) == 0,
          "cannot read an input");
}

int main(int argc, char **argv) {
  require(argc % 2 == 0, "wrong number of arguments");
  const void *inputs[argc];
  void *outputs[argc];
  int input_count = 0, output_count = 0;
  for (char **word = argv + 2; *word; word += 2) {
    long bytes = strtol(word[0], NULL, 10);
    void *data = malloc(bytes);
    require(data || !bytes, "out of memory");
    if (strcmp(word[1], "-") == 0) {
      outputs[output_count++] = data;
    } else {
      read_tail(word[1], data, bytes);
      inputs[input_count++] = data;
    }
  }
  int32_t threads = (int32_t)strtol(argv[1], NULL, 10);
  require(caller_start(threads) == 0 && caller_run(inputs, outputs, 1) == 0,
          "the model failed");

  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  printf("%ld.%09ld %zu\n", (long)now.tv_sec, now.tv_nsec,
         model_workspace_bytes(threads));
  return EXIT_SUCCESS;
}
