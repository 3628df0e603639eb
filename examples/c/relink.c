// relink IN OUT [FLAG...]: a caller of SPIRV-Tools' optimiser, which knows nothing of nirvana.
//
//   cc relink.c -lSPIRV-Tools-opt -lSPIRV-Tools    before
//   cc relink.c -lnirvana_c                        after

#include <spirv-tools/libspirv.h>

#include "files.h"

static void print_message(spv_message_level_t level, const char *source,
                          const spv_position_t *position, const char *text) {
  fprintf(stderr, "%s: %s%zu: %s\n", level <= SPV_MSG_ERROR ? "error" : "warning",
          source ? source : "", position->index, text);
}

int main(int argc, const char **argv) {
  if (argc < 3) return fputs("usage: relink IN OUT [FLAG...]\n", stderr), 1;
  size_t count;
  uint32_t *words = read_words(argv[1], &count);

  spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_1);
  spvOptimizerSetMessageConsumer(optimizer, print_message);
  spvOptimizerRegisterLegalizationPasses(optimizer);
  spvOptimizerRegisterPerformancePasses(optimizer);
  spvOptimizerRegisterSizePasses(optimizer);

  spv_validator_options validator = spvValidatorOptionsCreate();
  spvValidatorOptionsSetBeforeHlslLegalization(validator, true);
  spvValidatorOptionsSetScalarBlockLayout(validator, true);
  spv_optimizer_options options = spvOptimizerOptionsCreate();
  spvOptimizerOptionsSetRunValidator(options, true);
  spvOptimizerOptionsSetValidatorOptions(options, validator);
  spvOptimizerOptionsSetPreserveBindings(options, true);
  spvOptimizerOptionsSetPreserveSpecConstants(options, true);
  spvOptimizerOptionsSetMaxIdBound(options, kDefaultMaxIdBound);

  spv_binary result = NULL;
  bool succeeded = spvOptimizerRegisterPassesFromFlags(optimizer, argv + 3, (size_t)argc - 3) &&
                   spvOptimizerRun(optimizer, words, count, &result, options) == SPV_SUCCESS;
  if (succeeded) write_words(argv[2], result->code, result->wordCount);

  spvBinaryDestroy(result);
  spvOptimizerOptionsDestroy(options);
  spvValidatorOptionsDestroy(validator);
  spvOptimizerDestroy(optimizer);
  free(words);
  return !succeeded;
}
