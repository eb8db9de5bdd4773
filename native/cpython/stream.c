// What the four stream types share: a lock, since long inputs run without the GIL, and wiping.
#include "binding.h"

PyObject *stream_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    stream *self = (stream *)PyType_GenericNew(type, args, keywords); // all zero
    if (self != NULL && (self->lock = PyThread_allocate_lock()) == NULL) {
        Py_DECREF(self);
        return PyErr_NoMemory();
    }
    return (PyObject *)self;
}

void stream_dealloc(PyObject *object) {
    stream *self = (stream *)object;
    PyTypeObject *type = Py_TYPE(object);
    ascon_wipe(&self->state, sizeof self->state);
    if (self->lock != NULL) {
        PyThread_free_lock(self->lock);
    }
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

PyThreadState *stream_enter(stream *self, size_t work_size) {
    if (PyThread_acquire_lock(self->lock, NOWAIT_LOCK)) {
        return release_gil_for(work_size);
    }
    PyThreadState *thread = PyEval_SaveThread();
    PyThread_acquire_lock(self->lock, WAIT_LOCK);
    return thread;
}

// The lock goes first, so that no thread holds it while it waits for the GIL.
void stream_leave(stream *self, PyThreadState *thread) {
    PyThread_release_lock(self->lock);
    take_gil_back(thread);
}
