// Hash and Xof.
#include "binding.h"

static bool started(const stream *self) {
    if (self->variant == NULL) {
        PyErr_SetString(PyExc_ValueError, "__init__ was not called");
    }
    return self->variant != NULL;
}

static bool absorb(stream *self, const ascon_bytes *message) {
    PyThreadState *thread = stream_enter(self, message->size);
    ascon_status status = ascon_hash_update(&self->state.sponge, message);
    stream_leave(self, thread);
    return succeeded(NULL, status);
}

static void squeeze(stream *self, const ascon_buffer *out) {
    PyThreadState *thread = stream_enter(self, out->size);
    ascon_xof_read(&self->state.sponge, out);
    stream_leave(self, thread);
}

static int start(stream *self, PyObject *args, PyObject *keywords, bool is_xof) {
    static char *hash_names[] = {"message", "variant", NULL};
    static char *xof_names[] = {"message", "variant", "customization", NULL};
    PyObject *values[3] = {NULL};
    pins held = {0};
    const ascon_variant *variant = is_xof ? ASCON_XOF128 : ASCON_HASH256;
    ascon_bytes message = {NULL, 0}, customization = {NULL, 0};
    bool ok = PyArg_ParseTupleAndKeywords(args, keywords, is_xof ? "|OOO:Xof" : "|OO:Hash",
                                          is_xof ? xof_names : hash_names, &values[0], &values[1],
                                          &values[2]) &&
              take_input(&held, values[0], "message", TEXT, &message) &&
              take_variant(values[1], &variant) &&
              take_input(&held, values[2], "customization", TEXT, &customization);
    if (ok) {
        PyThreadState *thread = stream_enter(self, 0);
        ascon_status status = is_xof ? ascon_xof_start(&self->state.sponge, variant, &customization)
                                     : ascon_hash_start(&self->state.sponge, variant);
        stream_leave(self, thread);
        ok = succeeded(NULL, status);
    }
    if (ok) {
        self->variant = variant;
        ok = absorb(self, &message);
    }
    unpin(&held);
    return ok ? 0 : -1;
}

static PyObject *update(PyObject *object, PyObject *data) {
    stream *self = (stream *)object;
    pins held = {0};
    ascon_bytes message;
    bool ok =
        started(self) && take_input(&held, data, "data", TEXT, &message) && absorb(self, &message);
    unpin(&held);
    return none_if(ok);
}

static PyObject *copy(PyObject *object, PyTypeObject *base, PyObject *const *args, Py_ssize_t count,
                      PyObject *keywords) {
    static const signature expected = {.function = "copy"};
    stream *self = (stream *)object;
    if (!parse_arguments(&expected, args, count, keywords, NULL) || !started(self)) {
        return NULL;
    }
    stream *twin = (stream *)stream_new(base, NULL, NULL);
    if (twin != NULL) {
        twin->variant = self->variant;
        PyThreadState *thread = stream_enter(self, 0);
        twin->state.sponge = self->state.sponge;
        stream_leave(self, thread);
    }
    return (PyObject *)twin;
}

#define UPDATE_METHOD {"update", update, METH_O, "update($self, data, /)\n--\n\nAbsorb more data."}
#define COPY_METHOD                                     \
    {"copy", METHOD(copy), METH_METHOD | WITH_KEYWORDS, \
     "copy($self, /)\n--\n\nReturn an independent stream in the same state."}

// Hash
// ----

static int hash_init(PyObject *object, PyObject *args, PyObject *keywords) {
    return start((stream *)object, args, keywords, false);
}

static PyObject *hash_digest(PyObject *object, PyObject *Py_UNUSED(unused)) {
    stream *self = (stream *)object;
    ascon_buffer out;
    PyObject *digest = started(self) ? new_bytes(ASCON_DIGEST_SIZE, &out) : NULL;
    if (digest != NULL) {
        PyThreadState *thread = stream_enter(self, 0);
        ascon_hash_digest(&self->state.sponge, out.data);
        stream_leave(self, thread);
    }
    return digest;
}

static PyObject *hash_hexdigest(PyObject *object, PyObject *Py_UNUSED(unused)) {
    PyObject *digest = hash_digest(object, NULL);
    PyObject *hex = digest == NULL ? NULL : PyObject_CallMethod(digest, "hex", NULL);
    Py_XDECREF(digest);
    return hex;
}

static PyObject *hash_name(PyObject *object, void *Py_UNUSED(closure)) {
    const stream *self = (stream *)object;
    return started(self) ? PyUnicode_FromString(self->variant->name) : NULL;
}

static PyObject *hash_digest_size(PyObject *Py_UNUSED(object), void *Py_UNUSED(closure)) {
    return PyLong_FromLong(ASCON_DIGEST_SIZE);
}

static PyObject *hash_block_size(PyObject *Py_UNUSED(object), void *Py_UNUSED(closure)) {
    return PyLong_FromLong(ASCON_HASH_BLOCK_SIZE);
}

static PyMethodDef hash_methods[] = {
    UPDATE_METHOD,
    {"digest", hash_digest, METH_NOARGS,
     "digest($self, /)\n--\n\nReturn the digest of the message so far, which may still grow."},
    {"hexdigest", hash_hexdigest, METH_NOARGS,
     "hexdigest($self, /)\n--\n\nReturn the digest in hexadecimal."},
    COPY_METHOD,
    {NULL, NULL, 0, NULL},
};

static PyGetSetDef hash_attributes[] = {
    {.name = "name", .get = hash_name},
    {.name = "digest_size", .get = hash_digest_size},
    {.name = "block_size", .get = hash_block_size},
    {.name = NULL},
};

static PyType_Slot hash_slots[] = {
    {Py_tp_doc, "Hash(message=b'', variant='Ascon-Hash256')\n--\n\n"
                "A hash of a message that arrives in pieces, in the manner of hashlib."},
    {Py_tp_new, stream_new},
    {Py_tp_init, hash_init},
    {Py_tp_dealloc, stream_dealloc},
    {Py_tp_methods, hash_methods},
    {Py_tp_getset, hash_attributes},
    {0, NULL},
};

PyType_Spec hash_spec = {"ascon.Hash", sizeof(stream), 0, STREAM_FLAGS, hash_slots};

// Xof
// ---

static int xof_init(PyObject *object, PyObject *args, PyObject *keywords) {
    return start((stream *)object, args, keywords, true);
}

static PyObject *xof_read(PyObject *object, PyObject *length) {
    stream *self = (stream *)object;
    Py_ssize_t size = PyNumber_AsSsize_t(length, NULL);
    if (size < 0) {
        return PyErr_Occurred() ? NULL : PyErr_Format(PyExc_ValueError, "n must be at least 0");
    }
    ascon_buffer out;
    PyObject *result = started(self) ? new_bytes((size_t)size, &out) : NULL;
    if (result != NULL) {
        squeeze(self, &out);
    }
    return result;
}

static PyObject *xof_readinto(PyObject *object, PyObject *buffer) {
    stream *self = (stream *)object;
    pins held = {0};
    ascon_buffer out;
    PyObject *result = NULL;
    if (started(self) && take_output(&held, buffer, "buf", &out)) {
        result = PyLong_FromSize_t(out.size);
    }
    if (result != NULL) {
        squeeze(self, &out);
    }
    unpin(&held);
    return result;
}

static PyMethodDef xof_methods[] = {
    UPDATE_METHOD,
    {"read", xof_read, METH_O, "read($self, n, /)\n--\n\nReturn the next n bytes of output."},
    {"readinto", xof_readinto, METH_O,
     "readinto($self, buf, /)\n--\n\nFill buf with the next bytes of output; return its size."},
    COPY_METHOD,
    {NULL, NULL, 0, NULL},
};

static PyType_Slot xof_slots[] = {
    {Py_tp_doc, "Xof(message=b'', variant='Ascon-XOF128', customization=b'')\n--\n\n"
                "An extendable-output function: update any number of times, then read."},
    {Py_tp_new, stream_new},
    {Py_tp_init, xof_init},
    {Py_tp_dealloc, stream_dealloc},
    {Py_tp_methods, xof_methods},
    {0, NULL},
};

PyType_Spec xof_spec = {"ascon.Xof", sizeof(stream), 0, STREAM_FLAGS, xof_slots};
