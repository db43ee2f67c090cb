#include "cli/imports.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char cut_short[] = "it is cut short or damaged";

typedef struct {
    Elf *elf;
    void (*found)(void *context, finding kind, const char *name);
    void *context;
} reader;

/* cublasx_create is not one. */
static bool is_cublas_function(const char *name) {
    return strncmp(name, "cublas", strlen("cublas")) == 0 && isupper((unsigned char)name[strlen("cublas")]);
}

static void read_symbols(const reader *file, const GElf_Shdr *header, Elf_Data *data) {
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(file->elf, header->sh_link, symbol.st_name);
        const bool is_import = symbol.st_shndx == SHN_UNDEF;
        if (!name || (is_import && header->sh_type != SHT_DYNSYM))
            continue;
        if (is_cublas_function(name) && (is_import || GELF_ST_TYPE(symbol.st_info) == STT_FUNC))
            file->found(file->context, is_import ? IMPORTED_FUNCTION : DEFINED_FUNCTION, name);
        else if (is_import && (strcmp(name, "dlopen") == 0 || strcmp(name, "dlsym") == 0))
            file->found(file->context, IMPORTED_LOOKUP, name);
    }
}

static void read_needed(const reader *file, const GElf_Shdr *header, Elf_Data *data) {
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry); i++) {
        const char *name =
            entry.d_tag == DT_NEEDED ? elf_strptr(file->elf, header->sh_link, entry.d_un.d_val) : nullptr;
        if (name)
            file->found(file->context, NEEDED_LIBRARY, name);
    }
}

static void read_strings(const reader *file, const Elf_Data *data) {
    const char *start = data->d_buf, *end = start + data->d_size;
    for (const char *at = start;
         (at = memmem(at, (size_t)(end - at), "cublas", strlen("cublas"))) && memchr(at, 0, (size_t)(end - at)); at++) {
        if (is_cublas_function(at))
            file->found(file->context, MENTIONED_FUNCTION, at);
        else if (strcmp(at, "cublas") == 0 ||
                 (at - start >= 3 && strncmp(at - 3, "libcublas", strlen("libcublas")) == 0 &&
                  at[strlen("cublas")] != 'x'))
            file->found(file->context, MENTIONED_LIBRARY, at);
    }
}

static const char *read_sections(const reader *file, size_t file_bytes) {
    GElf_Ehdr elf_header;
    if (!gelf_getehdr(file->elf, &elf_header))
        return cut_short;
    if (elf_header.e_type != ET_EXEC && elf_header.e_type != ET_DYN)
        return "it is not a program or a shared library";
    if (!elf_header.e_shoff)
        return "its section table has been stripped";
    /* libelf takes a table that lies past the end for no table. */
    if (elf_header.e_shoff > file_bytes ||
        (size_t)elf_header.e_shnum * elf_header.e_shentsize > file_bytes - elf_header.e_shoff)
        return cut_short;
    size_t section_names = 0;
    elf_getshdrstrndx(file->elf, &section_names);
    for (Elf_Scn *section = nullptr; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(file->elf, section_names, header.sh_name) : nullptr;
        if (!name)
            return cut_short;
        const bool has_symbols = header.sh_type == SHT_DYNSYM || header.sh_type == SHT_SYMTAB;
        if (!has_symbols && header.sh_type != SHT_DYNAMIC && strcmp(name, ".rodata") != 0)
            continue;
        if (header.sh_type == SHT_NOBITS)
            return "it has only debugging information";
        Elf_Data *data = elf_getdata(section, nullptr);
        if (!data)
            return cut_short;
        if (!data->d_buf)
            continue;
        if (has_symbols)
            read_symbols(file, &header, data);
        else if (header.sh_type == SHT_DYNAMIC)
            read_needed(file, &header, data);
        else
            read_strings(file, data);
    }
    return nullptr;
}

static const char *read_file(int descriptor, reader *file) {
    struct stat status;
    char magic[SELFMAG] = "";
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (pread(descriptor, magic, sizeof magic, 0) < 0 || memcmp(magic, ELFMAG, SELFMAG) != 0)
        return "it is not an ELF file";
    elf_version(EV_CURRENT);
    file->elf = elf_begin(descriptor, ELF_C_READ_MMAP, nullptr);
    const char *problem = read_sections(file, (size_t)status.st_size);
    elf_end(file->elf);
    return problem;
}

const char *read_imports(const char *path, void (*found)(void *context, finding kind, const char *name),
                         void *context) {
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0)
        return strerror(errno);
    const char *problem = read_file(descriptor, &(reader){nullptr, found, context});
    close(descriptor);
    return problem;
}
