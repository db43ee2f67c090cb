/* What a DLL says about itself, read with bounds checks. */
#include <stdio.h>
#include <string.h>

#include "platform/windows/text.h"

enum { MAX_SECTIONS = 96, MAX_IMPORTS = 64 };

typedef struct {
    FILE *file;
    IMAGE_NT_HEADERS64 headers;
    IMAGE_SECTION_HEADER sections[MAX_SECTIONS];
} pe_file;

static bool read_at(const pe_file *pe, int64_t offset, void *buffer, size_t bytes) {
    return _fseeki64(pe->file, offset, SEEK_SET) == 0 && fread(buffer, 1, bytes, pe->file) == bytes;
}

static const char *read_headers(pe_file *pe) {
    IMAGE_DOS_HEADER dos;
    if (!read_at(pe, 0, &dos, sizeof dos) || dos.e_magic != IMAGE_DOS_SIGNATURE)
        return "it is not a shared library";
    if (!read_at(pe, dos.e_lfanew, &pe->headers, sizeof pe->headers))
        return "it is truncated";
    const IMAGE_FILE_HEADER *header = &pe->headers.FileHeader;
    if (pe->headers.Signature != IMAGE_NT_SIGNATURE || header->NumberOfSections > MAX_SECTIONS)
        return "it is not a shared library";
    if (header->Machine != IMAGE_FILE_MACHINE_AMD64)
        return "it is for another architecture";
    const int64_t table =
        (int64_t)dos.e_lfanew + (int64_t)offsetof(IMAGE_NT_HEADERS64, OptionalHeader) + header->SizeOfOptionalHeader;
    if (!read_at(pe, table, pe->sections, header->NumberOfSections * sizeof *pe->sections))
        return "it is truncated";
    for (const IMAGE_SECTION_HEADER *section = pe->sections; section < pe->sections + header->NumberOfSections;
         section++) {
        if (section->SizeOfRawData &&
            !read_at(pe, (int64_t)section->PointerToRawData + section->SizeOfRawData - 1, &(char){}, 1))
            return "it is truncated";
    }
    return nullptr;
}

static bool read_address(const pe_file *pe, DWORD address, void *buffer, size_t bytes) {
    for (const IMAGE_SECTION_HEADER *section = pe->sections;
         section < pe->sections + pe->headers.FileHeader.NumberOfSections; section++) {
        if (address - section->VirtualAddress < section->SizeOfRawData)
            return read_at(pe, (int64_t)section->PointerToRawData + (address - section->VirtualAddress), buffer, bytes);
    }
    return false;
}

static bool imports_cublasx(const pe_file *pe) {
    static const char ours[] = "cublasx.dll";
    DWORD address = pe->headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    IMAGE_IMPORT_DESCRIPTOR import;
    for (int i = 0; i < MAX_IMPORTS && read_address(pe, address, &import, sizeof import) && import.Name;
         i++, address += sizeof import) {
        char name[sizeof ours];
        if (read_address(pe, import.Name, name, sizeof name) && _strnicmp(name, ours, sizeof name) == 0)
            return true;
    }
    return false;
}

static const char *inspect_dll(const char *path) {
    wchar_t wide[CX_PATH_BYTES];
    pe_file pe = {.file = _wfopen(cx_widen(path, wide), L"rb")};
    if (!pe.file)
        return "it cannot be read";
    const char *problem = read_headers(&pe);
    if (!problem && imports_cublasx(&pe))
        problem = "it is a facade of cublasx";
    fclose(pe.file);
    return problem;
}

const char *cx_inspect_cublas(const char *path, cx_cublas_file *file) {
    *file = (cx_cublas_file){.major = cx_major_in_name(path)};
    const char *problem = inspect_dll(path);
    if (problem)
        return problem;
    if (!file->major)
        return "it is not cuBLAS";
    if (file->major < CX_OLDEST_CUBLAS)
        return "it is older than cuBLAS 12";
    snprintf(file->lt_path, sizeof file->lt_path, "%.*scublasLt64_%d.dll", (int)(cx_file_name(path) - path), path,
             file->major);
    return inspect_dll(file->lt_path) ? "the cuBLASLt beside it is missing, damaged or not NVIDIA's" : nullptr;
}
