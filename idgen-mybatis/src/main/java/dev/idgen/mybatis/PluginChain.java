package dev.idgen.mybatis;

import java.lang.reflect.Proxy;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Plugin;
import org.apache.ibatis.reflection.DefaultReflectorFactory;
import org.apache.ibatis.reflection.MetaObject;
import org.apache.ibatis.reflection.ReflectorFactory;
import org.apache.ibatis.reflection.SystemMetaObject;

/**
 * Puts a plugin next to the executor, whatever the order of registration. It stands in for the database's key
 * generation, so other plugins must have had their turn: they may fill properties, copy the parameter, or choose the
 * DataSource before the session takes its connection.
 */
final class PluginChain {
    private static final ReflectorFactory REFLECTORS = new DefaultReflectorFactory();

    private PluginChain() {}

    static Object wrapInnermost(Object target, Interceptor interceptor) {
        if (Proxy.isProxyClass(target.getClass()) && Proxy.getInvocationHandler(target) instanceof Plugin plugin) {
            MetaObject outer = MetaObject.forObject(
                    plugin,
                    SystemMetaObject.DEFAULT_OBJECT_FACTORY,
                    SystemMetaObject.DEFAULT_OBJECT_WRAPPER_FACTORY,
                    REFLECTORS);
            return Plugin.wrap(
                    wrapInnermost(outer.getValue("target"), interceptor), (Interceptor) outer.getValue("interceptor"));
        }
        return Plugin.wrap(target, interceptor);
    }
}
