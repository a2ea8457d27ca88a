//===- Vocabulary.h - The text files that fill lookup tables --------------===//

#ifndef XLAC_TENSORFLOW_VOCABULARY_H
#define XLAC_TENSORFLOW_VOCABULARY_H

#include "xlac/Support/Tensor.h"

namespace xlac {

/// What InitializeTableFromTextFile takes from each line of a file.
struct VocabularyFormat {
  /// The two indices that name no column.
  static constexpr int64_t lineNumber = -1, wholeLine = -2;

  struct Field {
    int64_t index = wholeLine;
    DType type = DType::String;
  };

  Field key, value;
  char delimiter = '\t';
  /// The number of lines to take; all if it is negative.
  int64_t size = -1;
  /// It is added to line numbers, and to numbers of the type i32.
  int64_t offset = 0;
};

/// Two vectors with an element for each line.
struct Vocabulary {
  Tensor keys, values;

  /// Takes and refuses what TensorFlow does. Strings point into `text`.
  static Expected<Vocabulary> parse(StringRef text,
                                    const VocabularyFormat &format);
};

} // namespace xlac

#endif // XLAC_TENSORFLOW_VOCABULARY_H
