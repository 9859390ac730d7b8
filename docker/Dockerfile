# A Hadoop node. From the repository's root:
#   docker build -f docker/Dockerfile --build-arg HADOOP=3.4 -t wordfreq-hadoop:3.4 .
# Each stage copies only the files it reads, and what changes most often comes last.
# `wordfreq` shows the lines that start with "==> " as its progress, whichever builder runs them.
ARG BASE_IMAGE=debian:bookworm-slim

# Downloads happen here and in the stages built on it, so settings never reach the final image.
FROM ${BASE_IMAGE} AS builder
USER root
ENV WORDFREQ_CACHE=/cache PYTHONPATH=/source PYTHONDONTWRITEBYTECODE=1
# A pattern may match nothing, which makes docker/settings optional.
COPY docker/with-settings docker/setting[s] /settings/
RUN echo "==> Installing the build tools" \
    && sh /settings/with-settings apt-get update \
    && sh /settings/with-settings apt-get install -y --no-install-recommends \
        ca-certificates python3 python3-pip
RUN sh /settings/with-settings python3 -m pip install --break-system-packages --no-cache-dir \
        py-rattler==0.30.0 \
    && printf '#!/bin/sh\npart=$1; shift\nexec sh /settings/with-settings %s\n' \
        'python3 -m "wordfreq.bundle.parts.$part" "$@"' >/usr/local/bin/build \
    && chmod 755 /usr/local/bin/build
WORKDIR /source/wordfreq/bundle
COPY wordfreq/cache.py wordfreq/errors.py ../
COPY wordfreq/bundle/locks/conda-* locks/
COPY wordfreq/bundle/parts/common.py wordfreq/bundle/parts/conda.py wordfreq/bundle/parts/maven.py parts/
RUN echo "==> Fetching Maven" && build conda maven

# Shared by all releases.
FROM builder AS toolchain
RUN echo "==> Fetching Python and a compiler" && build conda compiler
COPY wordfreq/bundle/locks/pydoop.txt wordfreq/bundle/locks/lxml.txt wordfreq/bundle/locks/hadoop-2.7.7.txt locks/
COPY wordfreq/bundle/parts/toolchain.py wordfreq/bundle/parts/patches.py parts/
RUN echo "==> Compiling Pydoop" && build toolchain
COPY wordfreq/bundle/parts/python.py wordfreq/bundle/parts/licences.py parts/
RUN build python /out/python

# Later stages each copy one value from this stage, so other edits to the table leave them cached.
FROM builder AS release
ARG HADOOP=3.4
COPY wordfreq/hadoop/releases.toml /
RUN python3 -c 'import os, tomllib; \
row = tomllib.load(open("/releases.toml", "rb"))[os.environ["HADOOP"]]; \
[print(row[fact], file=open(f"/{fact}", "w")) for fact in ("java", "version")]'

FROM builder AS java
COPY wordfreq/bundle/parts/java.py wordfreq/bundle/parts/licences.py parts/
COPY --from=release /java /
RUN echo "==> Fetching Java" && build java "$(cat /java)" /out/java

FROM builder AS hadoop
COPY wordfreq/bundle/locks/hadoop-* locks/
COPY wordfreq/bundle/parts/hadoop.py wordfreq/bundle/parts/licences.py hadoop.tar.g[z] parts/
COPY --from=release /version /
RUN echo "==> Fetching Hadoop" \
    && build hadoop "$(cat /version)" /out/hadoop $(find parts -name hadoop.tar.gz)

FROM toolchain AS kerberos
RUN echo "==> Fetching Kerberos" && build conda kerberos
COPY wordfreq/bundle/parts/kerberos.py wordfreq/bundle/parts/SecureIOUtils.java parts/
COPY --from=release /java /
RUN build kerberos "$(cat /java)" /secured

FROM builder AS launchers
COPY wordfreq/bundle/parts/launchers.py parts/
COPY wordfreq/bundle/bin bin
RUN build launchers /out/bin

# Ansible copies /opt/wordfreq from this stage.
FROM ${BASE_IMAGE} AS bundle
COPY --from=toolchain /out /opt/wordfreq
COPY --from=java /out /opt/wordfreq
COPY --from=hadoop /out /opt/wordfreq
COPY --from=kerberos /secured /opt/wordfreq
COPY --from=launchers /out /opt/wordfreq

# The longest step has a stage of its own, so that BuildKit runs it while Pydoop compiles.
FROM ${BASE_IMAGE} AS classes
USER root
COPY --from=java /out /opt/wordfreq
COPY --from=hadoop /out /opt/wordfreq
COPY --from=launchers /out /opt/wordfreq
RUN echo "==> Archiving Java classes" \
    && cd /opt/wordfreq && bin/hadoop-share-classes \
    && mkdir /out && cp --parents $(find java -name classes.jsa) /out

# Hosts have these programs from their own system. The image takes only the downloaded packages.
FROM ${BASE_IMAGE} AS utilities
USER root
COPY docker/with-settings docker/setting[s] /settings/
RUN echo "==> Fetching curl, less, nano and ps" \
    && mkdir -p /debs/partial && sh /settings/with-settings apt-get update \
    && sh /settings/with-settings apt-get install -y --no-install-recommends --download-only \
        --reinstall -o Dir::Cache::archives=/debs ca-certificates curl less nano procps

FROM bundle AS node
USER root
COPY --from=utilities /debs/*.deb /debs/
RUN echo "==> Installing curl, less, nano and ps" \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /debs/*.deb \
    && rm -r /debs
# A base may have a user with our id, as Ubuntu's has. Hadoop would then run under that user's name.
RUN getent passwd 1000 | cut -d: -f1 | xargs -r userdel \
    && useradd --uid 1000 --create-home --shell /bin/bash hadoop \
    && install -d -o hadoop -g hadoop /etc/hadoop/conf /var/lib/hadoop /var/log/hadoop \
    && ln -sf hadoop/conf/krb5.conf /etc/krb5.conf \
    && echo 'PATH=/opt/wordfreq/bin:/opt/wordfreq/java/bin:/opt/wordfreq/python/bin:$PATH' \
        >/etc/profile.d/hadoop.sh
COPY --from=classes /out /opt/wordfreq
ARG HADOOP=3.4
ENV WORDFREQ_HADOOP=${HADOOP} \
    LANG=C.UTF-8 \
    SSL_CERT_DIR=/etc/ssl/certs \
    JAVA_HOME=/opt/wordfreq/java \
    HADOOP_HOME=/opt/wordfreq/hadoop \
    HADOOP_CONF_DIR=/etc/hadoop/conf \
    PATH=/opt/wordfreq/bin:/opt/wordfreq/java/bin:/opt/wordfreq/python/bin:$PATH:/home/hadoop/.local/bin
WORKDIR /home/hadoop
CMD ["hadoop-node", "start"]
COPY wordfreq/__init__.py wordfreq/errors.py /opt/wordfreq/node/wordfreq/
COPY wordfreq/hadoop /opt/wordfreq/node/wordfreq/hadoop
COPY wordfreq/node /opt/wordfreq/node/wordfreq/node
RUN chmod -R a+rX /opt/wordfreq/node \
    && python3 -m compileall -q --invalidation-mode unchecked-hash /opt/wordfreq/node \
    && hadoop-node add-accounts
USER hadoop
