// What a warp's lanes do together, and copies in the background.
#include <algorithm>
#include <cstring>

#include "device/tensor_cores.cuh"
#include "emulator/scheduler.h"

namespace emulator {

void multiply(Fragments &fragments) {
    meet_in_warp(&fragments, [](void *const *lanes) {
        const auto of = [&](int lane) -> Fragments & { return *static_cast<Fragments *>(lanes[lane]); };
        for (int lane = 0; lane < CX_WARP; lane++) {
            for (int e = 0; e < 4; e++) {
                const int row = lane / 4, column = lane % 4 * 2 + e % 2;
                double sum = 0;
                for (int word = 0; word < 8; word++) {
                    const double *a = of(row * 4 + word % 4).a[word / 4 * 2 + e / 2],
                                 *b = of(column * 4 + word % 4).b[word / 4];
                    for (int part = 0; part < of(lane).word_elements; part++)
                        sum += a[part] * b[part];
                }
                of(lane).products[e] = sum;
            }
        }
    });
}

void start_copy(void *shared, const void *global, size_t bytes, size_t unit) {
    if ((reinterpret_cast<uintptr_t>(shared) | reinterpret_cast<uintptr_t>(global)) % unit != 0)
        report_mistake("a copy is misaligned");
    std::memset(shared, 0xff, unit);
    copies_of_thread().started.push_back({shared, global, bytes, unit, copies_of_thread().groups});
}

void finish_copies(size_t groups_left) {
    Copies &copies = copies_of_thread();
    auto copy = copies.started.begin();
    for (; copy != copies.started.end() && copy->group + groups_left < copies.groups; ++copy) {
        std::memset(copy->shared, 0, copy->unit);
        std::copy_n(static_cast<const char *>(copy->global), copy->bytes, static_cast<char *>(copy->shared));
    }
    copies.started.erase(copies.started.begin(), copy);
}

} // namespace emulator

namespace cx {

void end_copy_group() {
    emulator::copies_of_thread().groups++;
}

uint32_t shuffle_xor(uint32_t word, unsigned lanes) {
    struct Shuffle {
        uint32_t given, taken;
        unsigned lanes;
    } shuffle{word, 0, lanes};
    emulator::meet_in_warp(&shuffle, [](void *const *all) {
        for (unsigned lane = 0; lane < CX_WARP; lane++) {
            auto *own = static_cast<Shuffle *>(all[lane]);
            own->taken = static_cast<Shuffle *>(all[lane ^ own->lanes])->given;
        }
    });
    return shuffle.taken;
}

void load_matrices(uint32_t (&words)[4], const void *row, bool transposed) {
    struct Load {
        uint32_t *words;
        const uint16_t *row;
        bool transposed;
    } load{words, static_cast<const uint16_t *>(row), transposed};
    if (reinterpret_cast<uintptr_t>(row) % CX_PACK_BYTES != 0)
        emulator::report_mistake("a matrix's row is misaligned");
    emulator::meet_in_warp(&load, [](void *const *lanes) {
        const auto of = [&](int lane) -> Load & { return *static_cast<Load *>(lanes[lane]); };
        for (int lane = 0; lane < CX_WARP; lane++) {
            for (int matrix = 0; matrix < 4; matrix++) {
                const auto value = [&](int column) -> uint32_t {
                    return of(lane).transposed ? of(matrix * 8 + column).row[lane / 4]
                                               : of(matrix * 8 + lane / 4).row[column];
                };
                of(lane).words[matrix] = value(lane % 4 * 2) | value(lane % 4 * 2 + 1) << 16;
            }
        }
    });
}

} // namespace cx
