/*===- weights_file.h - Maps the external weights of a model -------------===*\
 *
 * C99 or C++, for POSIX systems.
 *
 *     xlac_weights_file file;
 *     if (xlac_weights_map(&file, "model.weights") != 0)
 *       perror("model.weights");
 *     extras.weights = file.data;
 *     extras.weights_bytes = file.bytes;
 *     ...
 *     xlac_weights_unmap(&file);
 *
 * Processes that map one file share its memory. To replace a file that is
 * mapped, rename another to its name, as xlac does. Never write into it.
 *
\*===----------------------------------------------------------------------===*/

#ifndef XLAC_WEIGHTS_FILE_H
#define XLAC_WEIGHTS_FILE_H

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// NOLINTBEGIN: C++ includes this too.

typedef struct xlac_weights_file {
  void *data; /* read-only */
  size_t bytes;
} xlac_weights_file;

/* Returns 0, or else -1 with the reason in errno. After a failure `file` is
   empty, which a model reports as missing weights. */
static inline int xlac_weights_map(xlac_weights_file *file, const char *path) {
  struct stat status;
  void *data = MAP_FAILED;
  int reason, descriptor = open(path, O_RDONLY);
  file->data = NULL;
  file->bytes = 0;
  if (descriptor < 0)
    return -1;
  if (fstat(descriptor, &status) == 0)
    data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE,
                descriptor, 0);
  reason = errno;
  close(descriptor);
  if (data == MAP_FAILED) {
    errno = reason;
    return -1;
  }
  file->data = data;
  file->bytes = (size_t)status.st_size;
  return 0;
}

/* No context may still use the weights. An empty file is left alone. */
static inline void xlac_weights_unmap(xlac_weights_file *file) {
  if (file->data)
    munmap(file->data, file->bytes);
  file->data = NULL;
  file->bytes = 0;
}

// NOLINTEND

#endif /* XLAC_WEIGHTS_FILE_H */
