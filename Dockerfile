# The server alone. Its policies arrive in the ConfigMap that `pratique build` writes.
FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm run -s setup && npm run -s build
RUN npm run -s image-files -- /app

FROM node:24-bookworm-slim
COPY --from=build /app /app
ENV NODE_ENV=production
# By number, or the kubelet cannot tell that it is not root.
USER 1000:1000
EXPOSE 8443 9090
ENTRYPOINT ["node", "/app/bin/pratique.js"]
