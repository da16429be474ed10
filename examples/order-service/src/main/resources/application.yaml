server:
  address: 127.0.0.1

spring:
  application.name: order-service
  sql.init.mode: always
  jpa:
    open-in-view: false
    hibernate.ddl-auto: none

management:
  endpoints.web.exposure.include: health, idgen, prometheus
  endpoint.health.show-details: always

---
spring:
  config.activate.on-profile: mysql
  datasource:
    url: jdbc:mysql://localhost/orders
    username: orders

---
spring:
  config.activate.on-profile: postgresql
  datasource:
    url: jdbc:postgresql://localhost/orders
    username: orders
