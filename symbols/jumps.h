/* The facades' assembly for ELF systems, per CPU.
 *
 * FACADE_JUMP(name) defines the name's slot, and the exported code that jumps through it with the slot's address in a
 * scratch register. FACADE_BINDER is every slot's first target: it saves the argument registers, calls
 * cx_facade_bind(slot), restores them and jumps to the answer. cuBLAS's legacy functions take floating-point values, so
 * the vector registers are saved too. */
#ifndef CUBLASX_JUMPS_H
#define CUBLASX_JUMPS_H

/* clang-format off */
#define FACADE_EXPORT(name, code) \
    ".pushsection .data\n" \
    ".p2align 3\n" \
    ".Lslot_" name ": .quad cx_facade_binder, 0\n" \
    ".asciz \"" name "\"\n" \
    ".popsection\n" \
    ".pushsection .text\n" \
    ".p2align 4\n" \
    ".globl " name "\n" \
    ".type " name ", %function\n" \
    name ":\n" code \
    ".size " name ", . - " name "\n" \
    ".popsection\n"

#define FACADE_CODE(code) ".pushsection .text\n.p2align 4\ncx_facade_binder:\n" code ".popsection\n"

#if defined(__x86_64__)

#define FACADE_JUMP(name) FACADE_EXPORT(name, \
    "endbr64\n" \
    "lea .Lslot_" name "(%rip), %r11\n" \
    "jmp *(%r11)\n")

#define FACADE_BINDER FACADE_CODE( \
    "endbr64\n" \
    ".irp r, rdi, rsi, rdx, rcx, r8, r9, rax\n push %\\r\n .endr\n" \
    "sub $128, %rsp\n" \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n movaps %xmm\\i, 16*\\i(%rsp)\n .endr\n" \
    "mov %r11, %rdi\n" \
    "call cx_facade_bind\n" \
    "mov %rax, %r11\n" \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n movaps 16*\\i(%rsp), %xmm\\i\n .endr\n" \
    "add $128, %rsp\n" \
    ".irp r, rax, r9, r8, rcx, rdx, rsi, rdi\n pop %\\r\n .endr\n" \
    "jmp *%r11\n")

#elif defined(__aarch64__)

/* "hint #34" is a landing pad for indirect calls, where the CPU checks them. */
#define FACADE_JUMP(name) FACADE_EXPORT(name, \
    "hint #34\n" \
    "adrp x17, .Lslot_" name "\n" \
    "add x17, x17, :lo12:.Lslot_" name "\n" \
    "ldar x16, [x17]\n" \
    "br x16\n")

#define FACADE_BINDER FACADE_CODE( \
    "hint #34\n" \
    "stp x29, x30, [sp, #-224]!\n" \
    "mov x29, sp\n" \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n str q\\i, [sp, #16+16*\\i]\n .endr\n" \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8\n str x\\i, [sp, #144+8*\\i]\n .endr\n" \
    "mov x0, x17\n" \
    "bl cx_facade_bind\n" \
    "mov x16, x0\n" \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n ldr q\\i, [sp, #16+16*\\i]\n .endr\n" \
    ".irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8\n ldr x\\i, [sp, #144+8*\\i]\n .endr\n" \
    "ldp x29, x30, [sp], #224\n" \
    "br x16\n")

#else
#error "the facades have no jumps for this CPU"
#endif
/* clang-format on */

#endif
