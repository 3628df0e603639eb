// optimise IN OUT [ID=VALUE...]: optimises a module, or a variant of it, through nirvana.h.
//
//   cc optimise.c $(pkg-config --cflags --libs nirvana)

#include <nirvana.h>

#include "files.h"

int main(int argc, const char **argv) {
  if (argc < 3) return fputs("usage: optimise IN OUT [ID=VALUE...]\n", stderr), 1;
  size_t count;
  uint32_t *words = read_words(argv[1], &count);

  const char *flags[] = {"-O"};
  nirvana_optimizer *optimizer = NULL;
  nirvana_prepared *prepared = NULL;
  nirvana_words result = {0};
  char *message = NULL;

  nirvana_status status = nirvana_optimizer_new(flags, 1, &optimizer, &message);
  if (status == NIRVANA_OK && argc == 3) {
    status = nirvana_optimizer_run(optimizer, words, count, &result, &message);
  } else if (status == NIRVANA_OK) {
    status = nirvana_prepared_new(optimizer, words, count, &prepared, &message);
    if (status == NIRVANA_OK)
      status = nirvana_prepared_variant(prepared, argv + 3, (size_t)argc - 3, &result, &message);
  }

  if (status == NIRVANA_OK)
    write_words(argv[2], result.words, result.count);
  else
    fprintf(stderr, "error: %s: %s\n", argv[1], message);

  nirvana_string_free(message);
  nirvana_words_free(&result);
  nirvana_prepared_free(prepared);
  nirvana_optimizer_free(optimizer);
  free(words);
  return status != NIRVANA_OK;
}
