/* What an ELF file says about itself, read with bounds checks. */
#include "platform/libraries.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__aarch64__)
enum { THIS_MACHINE = EM_AARCH64 };
#else
enum { THIS_MACHINE = EM_X86_64 };
#endif

enum { MAX_SEGMENTS = 64, MAX_DYNAMIC_ENTRIES = 256, NAME_BYTES = 64 };

typedef struct {
    int descriptor;
    uint64_t size;
    size_t segment_count;
    Elf64_Phdr segments[MAX_SEGMENTS];
    char soname[NAME_BYTES];
    bool needs_cublasx;
} elf_file;

static bool read_at(const elf_file *elf, uint64_t offset, void *buffer, size_t bytes) {
    return offset <= elf->size && pread(elf->descriptor, buffer, bytes, (off_t)offset) == (ssize_t)bytes;
}

static const char *read_segments(elf_file *elf) {
    Elf64_Ehdr header;
    if (!read_at(elf, 0, header.e_ident, SELFMAG) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return "it is not a shared library";
    if (!read_at(elf, 0, &header, sizeof header))
        return "it is truncated";
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != THIS_MACHINE)
        return "it is for another architecture";
    if (header.e_type != ET_DYN || header.e_phnum > MAX_SEGMENTS)
        return "it is not a shared library";
    elf->segment_count = header.e_phnum;
    if (!read_at(elf, header.e_phoff, elf->segments, elf->segment_count * sizeof(Elf64_Phdr)))
        return "it is truncated";
    for (size_t i = 0; i < elf->segment_count; i++) {
        const Elf64_Phdr *segment = &elf->segments[i];
        if (segment->p_filesz && (segment->p_offset > elf->size || segment->p_filesz > elf->size - segment->p_offset))
            return "it is truncated";
    }
    return nullptr;
}

/* The string at a virtual address, cut to fit. Empty if no segment holds it. */
static void read_name(const elf_file *elf, uint64_t address, char name[NAME_BYTES]) {
    memset(name, 0, NAME_BYTES);
    for (size_t i = 0; i < elf->segment_count; i++) {
        const Elf64_Phdr *segment = &elf->segments[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
            read_at(elf, address - segment->p_vaddr + segment->p_offset, name, NAME_BYTES - 1);
    }
}

static void read_names(elf_file *elf) {
    Elf64_Dyn entries[MAX_DYNAMIC_ENTRIES + 1] = {};
    for (size_t i = 0; i < elf->segment_count; i++) {
        const Elf64_Phdr *segment = &elf->segments[i];
        const size_t room = MAX_DYNAMIC_ENTRIES * sizeof(Elf64_Dyn);
        if (segment->p_type == PT_DYNAMIC)
            read_at(elf, segment->p_offset, entries, segment->p_filesz < room ? segment->p_filesz : room);
    }
    uint64_t strings = 0;
    for (const Elf64_Dyn *entry = entries; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr;
    }
    for (const Elf64_Dyn *entry = entries; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_SONAME)
            read_name(elf, strings + entry->d_un.d_val, elf->soname);
        if (entry->d_tag == DT_NEEDED) {
            char needed[NAME_BYTES];
            read_name(elf, strings + entry->d_un.d_val, needed);
            elf->needs_cublasx |= strstr(needed, "libcublasx.so") == needed;
        }
    }
}

static const char *read_elf(const char *path, elf_file *elf) {
    *elf = (elf_file){.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (elf->descriptor < 0)
        return "it cannot be read";
    struct stat status;
    if (fstat(elf->descriptor, &status) == 0 && S_ISREG(status.st_mode))
        elf->size = (uint64_t)status.st_size;
    const char *problem = read_segments(elf);
    if (!problem)
        read_names(elf);
    close(elf->descriptor);
    return problem;
}

const char *cx_inspect_cublas(const char *path, cx_cublas_file *file) {
    static const char prefix[] = "libcublas.so.", stubs[] = "/stubs";
    *file = (cx_cublas_file){};
    elf_file elf;
    const char *problem = read_elf(path, &elf);
    if (problem)
        return problem;
    if (strstr(elf.soname, prefix) != elf.soname)
        return "it is not cuBLAS";
    file->major = (int)strtol(elf.soname + strlen(prefix), nullptr, 10);
    if (elf.needs_cublasx)
        return "it is a facade of cublasx";

    const size_t folder_length = (size_t)(strrchr(path, '/') - path);
    if (folder_length >= strlen(stubs) && strncmp(path + folder_length - strlen(stubs), stubs, strlen(stubs)) == 0)
        return "it is a toolkit's stub, meant only for linking";
    if (file->major < CX_OLDEST_CUBLAS)
        return "it is older than cuBLAS 12";

    snprintf(file->lt_path, sizeof file->lt_path, "%.*s/libcublasLt.so.%d", (int)folder_length, path, file->major);
    if (access(file->lt_path, F_OK) != 0)
        return "its cuBLASLt is not beside it";
    return read_elf(file->lt_path, &elf) || elf.needs_cublasx ? "the cuBLASLt beside it is damaged or not NVIDIA's"
                                                              : nullptr;
}
