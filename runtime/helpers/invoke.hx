function invoke(owner, method, boxes) { return Reflect.callMethod(owner, Reflect.field(owner, method), [for (box in boxes) box.value]); }
