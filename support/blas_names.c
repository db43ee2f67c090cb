#include "blas_names.h"

#include <stdio.h>

#define NAME(routine, x_name, signature, rule) #x_name,
const char *const blas_names[CX_BLAS_COUNT] = {CUBLASX_BLAS_ROUTINES_(NAME)};

bool is_named(cx_blas_id routine, const char *words) {
    for (size_t length = 0; *words; words += length + (words[length] == ' ')) {
        const bool leads = *words == '^';
        words += leads;
        length = strcspn(words, " ");
        for (const char *from = blas_names[routine]; *from && (!leads || from == blas_names[routine]); from++) {
            if (strncmp(from, words, length) == 0)
                return true;
        }
    }
    return false;
}

bool routine_takes(cx_blas_id routine, const char *parameter) {
#define WORD(type, name) " " #name " "
#define WORDS(routine, x_name, signature, rule) signature(WORD, , , ),
    static const char *const parameters[] = {CUBLASX_BLAS_ROUTINES_(WORDS)};
    char word[32];
    snprintf(word, sizeof word, " %s ", parameter);
    return strstr(parameters[routine], word);
}

bool has_typed_name(cx_blas_id routine, cudaDataType type) {
    static const int keys[] = {
#define CX_TYPED(name, routine, signature, letter) CX_ROW_KEY(CX_BLAS_##routine, CX_TAG_##letter),
#define CX_TYPED_32 CX_TYPED
#include "typed.def"
    };
    size_t row = sizeof keys / sizeof *keys;
    while (row && keys[row - 1] != CX_ROW_KEY(routine, type))
        row--;
    return row;
}
