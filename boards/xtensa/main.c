// usage: micropython FILE [ARGUMENT...]
// Runs FILE. input() and print() use the standard streams, and imports follow MICROPYPATH.
#include <string.h>

#include "linux.h"
#include "py/builtin.h"
#include "py/compile.h"
#include "py/cstack.h"
#include "py/gc.h"
#include "py/mperrno.h"
#include "py/mphal.h"
#include "py/persistentcode.h"
#include "py/runtime.h"
#include "shared/readline/readline.h"

#define HEAP_SIZE (2 * 1024 * 1024)
#define STACK_SIZE (256 * 1024)

void **spill_windows(void);

void gc_collect(void) {
    gc_collect_start();
    void **bottom = spill_windows();
    gc_collect_root(bottom, (void **)MP_STATE_THREAD(stack_top) - bottom);
    gc_collect_end();
}

void *commit_native_code(void *code, size_t size, void *relocations) {
    void *executable = linux_map(size, LINUX_READ_WRITE_EXECUTE);
    if (relocations != NULL) {
        mp_native_relocate(relocations, code, (uintptr_t)executable);
    }
    return memcpy(executable, code, size);
}

void nlr_jump_fail(void *exception) {
    mp_obj_print_exception(&mp_plat_print, exception);
    linux_exit(1);
}

// GCC turns SHA-256's byte shuffling into this call to libgcc.
uint64_t __bswapdi2(uint64_t word) {
    uint64_t swapped = 0;
    for (size_t i = 0; i < 8; i++) {
        ((volatile uint8_t *)&swapped)[i] = ((uint8_t *)&word)[7 - i];
    }
    return swapped;
}

// Standard streams
// ----------------

mp_uint_t mp_hal_stdout_tx_strn(const char *text, size_t size) {
    linux_write_all(1, text, size);
    return size;
}

void mp_hal_stdout_tx_strn_cooked(const char *text, size_t size) {
    mp_hal_stdout_tx_strn(text, size);
}

int read_line(vstr_t *line, const char *prompt) {
    static char buffer[4096];
    static int next, end;
    for (;;) {
        if (next >= end) {
            next = 0;
            end = linux_read(0, buffer, sizeof buffer);
            if (end <= 0) {
                return CHAR_CTRL_D;
            }
        }
        char character = buffer[next++];
        if (character == '\n') {
            return 0;
        }
        vstr_add_byte(line, character);
    }
}

// Files, for imports only
// -----------------------

mp_import_stat_t mp_import_stat(const char *path) {
    int file = linux_open(path);
    if (file < 0) {
        return MP_IMPORT_STAT_NO_EXIST;
    }
    char first;
    bool is_directory = linux_read(file, &first, 1) == -MP_EISDIR;
    linux_close(file);
    return is_directory ? MP_IMPORT_STAT_DIR : MP_IMPORT_STAT_FILE;
}

void mp_reader_new_file(mp_reader_t *reader, qstr path) {
    enum { CHUNK = 4096 };
    int file = linux_open(qstr_str(path));
    if (file < 0) {
        mp_raise_OSError(-file);
    }
    vstr_t text;
    vstr_init(&text, CHUNK);
    int count;
    do {
        count = linux_read(file, vstr_add_len(&text, CHUNK), CHUNK);
        vstr_cut_tail_bytes(&text, CHUNK - MAX(count, 0));
    } while (count > 0);
    linux_close(file);
    if (count < 0) {
        mp_raise_OSError(-count);
    }
    mp_reader_new_mem(reader, (const byte *)text.buf, text.len, text.alloc);
}

mp_lexer_t *mp_lexer_new_from_file(qstr path) {
    mp_reader_t reader;
    mp_reader_new_file(&reader, path);
    return mp_lexer_new(path, reader);
}

static mp_obj_t refuse_open(size_t n_args, const mp_obj_t *args, mp_map_t *keywords) {
    mp_raise_OSError(MP_ENODEV);
}
MP_DEFINE_CONST_FUN_OBJ_KW(mp_builtin_open_obj, 1, refuse_open);

// Start-up
// --------

static void extend_path(char **environment) {
    static const char prefix[] = "MICROPYPATH=";
    for (; *environment != NULL; environment++) {
        if (strncmp(*environment, prefix, strlen(prefix)) != 0) {
            continue;
        }
        mp_obj_t split[] = {mp_obj_new_str_from_cstr(*environment + strlen(prefix)),
                            mp_obj_new_str_from_cstr(":")};
        mp_obj_t folders = mp_call_function_1(mp_load_attr(split[0], MP_QSTR_split), split[1]);
        mp_binary_op(MP_BINARY_OP_INPLACE_ADD, mp_sys_path, folders);
    }
}

static MP_NOINLINE int run(int argc, char **argv) {
    nlr_buf_t nlr;
    if (nlr_push(&nlr) != 0) {
        mp_obj_print_exception(&mp_plat_print, nlr.ret_val);
        return 1;
    }
    if (argc < 2) {
        mp_raise_ValueError(MP_ERROR_TEXT("usage: micropython FILE"));
    }
    for (int i = 1; i < argc; i++) {
        mp_obj_list_append(mp_sys_argv, mp_obj_new_str_from_cstr(argv[i]));
    }
    extend_path(argv + argc + 1);
    mp_parse_compile_execute(mp_lexer_new_from_file(qstr_from_str(argv[1])), MP_PARSE_FILE_INPUT,
                             mp_globals_get(), mp_locals_get());
    nlr_pop();
    return 0;
}

int main(int argc, char **argv) {
    char *heap = linux_map(HEAP_SIZE, LINUX_READ_WRITE);
    mp_cstack_init_with_sp_here(STACK_SIZE);
    gc_init(heap, heap + HEAP_SIZE);
    mp_init();
    return run(argc, argv);
}
