// Encryptor and Decryptor. One whose __init__ has not run is all zero, which counts as finished.
#include "binding.h"

static int start(stream *self, PyObject *args, PyObject *keywords, ascon_direction direction) {
    static char *names[] = {"key",       "nonce", "associateddata", "variant", "taglength",
                            "noncemask", NULL};
    const char *format = direction == ASCON_ENCRYPT ? "OO|OO$OO:Encryptor" : "OO|OO$OO:Decryptor";
    cipher_arguments given = {0};
    pins held = {0};
    ascon_params params;
    ascon_bytes mask;
    bool ok = PyArg_ParseTupleAndKeywords(args, keywords, format, names, &given.key, &given.nonce,
                                          &given.associated_data, &given.variant, &given.tag_size,
                                          &given.nonce_mask) &&
              take_cipher(&held, &given, &params, &mask);
    if (ok) {
        PyThreadState *thread = stream_enter(self, params.associated_data.size);
        ascon_status status = ascon_aead_start(&self->state.aead, &params, direction);
        stream_leave(self, thread);
        ok = succeeded(NULL, status);
    }
    unpin(&held);
    return ok ? 0 : -1;
}

static PyObject *authenticate(PyObject *object, PyObject *data) {
    stream *self = (stream *)object;
    pins held = {0};
    ascon_bytes more = {NULL, 0};
    bool ok = take_input(&held, data, "more_ad", OPTIONAL_TEXT, &more);
    if (ok) {
        PyThreadState *thread = stream_enter(self, more.size);
        ascon_status status = ascon_aead_authenticate(&self->state.aead, &more);
        stream_leave(self, thread);
        ok = succeeded(NULL, status);
    }
    unpin(&held);
    return none_if(ok);
}

// Writes into `destination` and returns the size, or returns new bytes if that is NULL.
static PyObject *update(stream *self, PyObject *destination, PyObject *data, input_kind kind) {
    pins held = {0};
    ascon_buffer out;
    ascon_bytes in;
    PyObject *result = NULL;
    if ((destination == NULL || take_output(&held, destination, "out", &out)) &&
        take_input(&held, data, "data", kind, &in)) {
        result = destination == NULL ? new_bytes(in.size, &out) : PyLong_FromSize_t(in.size);
    }
    if (result != NULL) {
        PyThreadState *thread = stream_enter(self, in.size);
        ascon_status status = ascon_aead_update(&self->state.aead, &out, &in);
        stream_leave(self, thread);
        if (!succeeded(NULL, status)) {
            Py_CLEAR(result);
        }
    }
    unpin(&held);
    return result;
}

static PyObject *update_into(stream *self, PyObject *args, const char *name, input_kind kind) {
    PyObject *out, *data;
    return PyArg_UnpackTuple(args, name, 2, 2, &out, &data) ? update(self, out, data, kind) : NULL;
}

#define AUTHENTICATE_METHOD                \
    {"authenticate", authenticate, METH_O, \
     "authenticate($self, more_ad, /)\n--\n\nAdd associated data, before any other data."}

// Encryptor
// ---------

static int encryptor_init(PyObject *object, PyObject *args, PyObject *keywords) {
    return start((stream *)object, args, keywords, ASCON_ENCRYPT);
}

static PyObject *encryptor_update(PyObject *object, PyObject *data) {
    return update((stream *)object, NULL, data, TEXT);
}

static PyObject *encryptor_update_into(PyObject *object, PyObject *args) {
    return update_into((stream *)object, args, "update_into", TEXT);
}

static PyObject *encryptor_finish(PyObject *object, PyObject *Py_UNUSED(unused)) {
    stream *self = (stream *)object;
    PyThreadState *thread = stream_enter(self, 0);
    size_t size = ascon_aead_tag_size(&self->state.aead);
    stream_leave(self, thread);

    // Allocated first, since finishing wipes the only source of the tag.
    ascon_buffer tag;
    PyObject *result = new_bytes(size, &tag);
    if (result != NULL) {
        thread = stream_enter(self, 0);
        bool overtaken = ascon_aead_tag_size(&self->state.aead) != size; // by another thread
        ascon_status status =
            overtaken ? ASCON_FINISHED : ascon_aead_finish(&self->state.aead, tag.data);
        stream_leave(self, thread);
        if (!succeeded(NULL, status)) {
            Py_CLEAR(result);
        }
    }
    return result;
}

static PyMethodDef encryptor_methods[] = {
    AUTHENTICATE_METHOD,
    {"update", encryptor_update, METH_O,
     "update($self, data, /)\n--\n\nEncrypt the next piece, and return as many bytes."},
    {"update_into", encryptor_update_into, METH_VARARGS,
     "update_into($self, out, data, /)\n--\n\nEncrypt the next piece into out; return its size."},
    {"finish", encryptor_finish, METH_NOARGS,
     "finish($self, /)\n--\n\nReturn the tag and wipe the stream."},
    {NULL, NULL, 0, NULL},
};

static PyType_Slot encryptor_slots[] = {
    {Py_tp_doc, "Encryptor(key, nonce, associateddata=None, " CIPHER_OPTIONS
                "Encryption in pieces: authenticate, update, then finish."},
    {Py_tp_new, stream_new},
    {Py_tp_init, encryptor_init},
    {Py_tp_dealloc, stream_dealloc},
    {Py_tp_methods, encryptor_methods},
    {0, NULL},
};

PyType_Spec encryptor_spec = {"ascon.Encryptor", sizeof(stream), 0, STREAM_FLAGS, encryptor_slots};

// Decryptor
// ---------

static int decryptor_init(PyObject *object, PyObject *args, PyObject *keywords) {
    return start((stream *)object, args, keywords, ASCON_DECRYPT);
}

static PyObject *decryptor_update(PyObject *object, PyObject *data) {
    return update((stream *)object, NULL, data, BINARY);
}

static PyObject *decryptor_update_into(PyObject *object, PyObject *args) {
    return update_into((stream *)object, args, "update_unverified_into", BINARY);
}

static PyObject *decryptor_finish(PyObject *object, PyTypeObject *base, PyObject *const *args,
                                  Py_ssize_t count, PyObject *keywords) {
    if (count != 1 || (keywords != NULL && PyTuple_Size(keywords) != 0)) {
        return PyErr_Format(PyExc_TypeError, "finish() takes one positional argument, the tag");
    }
    stream *self = (stream *)object;
    pins held = {0};
    ascon_bytes tag;
    bool ok = take_input(&held, args[0], "tag", BINARY, &tag);
    if (ok) {
        PyThreadState *thread = stream_enter(self, 0);
        ascon_status status = ascon_aead_verify(&self->state.aead, &tag);
        stream_leave(self, thread);
        ok = succeeded(PyType_GetModule(base), status);
    }
    unpin(&held);
    return none_if(ok);
}

static PyMethodDef decryptor_methods[] = {
    AUTHENTICATE_METHOD,
    {"update_unverified", decryptor_update, METH_O,
     "update_unverified($self, data, /)\n--\n\nDecrypt the next piece, which may be forged."},
    {"update_unverified_into", decryptor_update_into, METH_VARARGS,
     "update_unverified_into($self, out, data, /)\n--\n\n"
     "Decrypt the next piece, which may be forged, into out; return its size."},
    {"finish", METHOD(decryptor_finish), METH_METHOD | WITH_KEYWORDS,
     "finish($self, tag, /)\n--\n\nWipe the stream, and raise InvalidTag unless tag is right."},
    {NULL, NULL, 0, NULL},
};

static PyType_Slot decryptor_slots[] = {
    {Py_tp_doc, "Decryptor(key, nonce, associateddata=None, " CIPHER_OPTIONS
                "Decryption in pieces. What it gives may be forged until finish has returned."},
    {Py_tp_new, stream_new},
    {Py_tp_init, decryptor_init},
    {Py_tp_dealloc, stream_dealloc},
    {Py_tp_methods, decryptor_methods},
    {0, NULL},
};

PyType_Spec decryptor_spec = {"ascon.Decryptor", sizeof(stream), 0, STREAM_FLAGS, decryptor_slots};
