//! Which uniforms another stage may read, and which operations may move or go.
