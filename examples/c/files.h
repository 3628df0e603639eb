// Reading and writing a file of SPIR-V, for both examples. Any failure ends the program.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void die(const char *path) {
  perror(path);
  exit(1);
}

static uint32_t *read_words(const char *path, size_t *count) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) die(path);
  *count = (size_t)ftell(file) / sizeof(uint32_t);
  rewind(file);
  uint32_t *words = (uint32_t *)calloc(*count + 1, sizeof *words);
  if (!words || fread(words, sizeof *words, *count, file) != *count) die(path);
  fclose(file);
  return words;
}

static void write_words(const char *path, const uint32_t *words, size_t count) {
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(words, sizeof *words, count, file) != count || fclose(file) != 0) die(path);
}
