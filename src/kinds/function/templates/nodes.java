    /** Makes nodes. The student's own class may have any of the usual constructors, and may lie inside another. */
    static final class JudgeNodes<T> {
        final Class<T> type;
        final java.lang.reflect.Field val;
        java.lang.reflect.Constructor<?> constructor;
        Object outer;

        JudgeNodes(Class<T> type) throws ReflectiveOperationException {
            this.type = type;
            val = type.getDeclaredField("val");
            val.setAccessible(true);
            for (java.lang.reflect.Constructor<?> other : type.getDeclaredConstructors()) {
                if (constructor == null || cost(other) < cost(constructor)) constructor = other;
            }
            constructor.setAccessible(true);
            if (type.isMemberClass() && !java.lang.reflect.Modifier.isStatic(type.getModifiers()))
                outer = type.getEnclosingClass().getDeclaredConstructor().newInstance();
        }

        /** The least for one that takes the value and little else. */
        int cost(java.lang.reflect.Constructor<?> candidate) {
            java.util.List<Class<?>> parameters = java.util.Arrays.asList(candidate.getParameterTypes());
            return parameters.size() + (parameters.contains(int.class) ? 0 : parameters.contains(type) ? 200 : 100);
        }

        T make(String word) throws ReflectiveOperationException {
            Integer value = Integer.valueOf(word);
            Class<?>[] parameters = constructor.getParameterTypes();
            Object[] arguments = new Object[parameters.length];
            for (int at = 0; at < arguments.length; at++) {
                if (parameters[at] == int.class || parameters[at] == Integer.class) arguments[at] = value;
            }
            if (outer != null) arguments[0] = outer;
            T node = type.cast(constructor.newInstance(arguments));
            val.set(node, value);
            return node;
        }
    }

